// Serves a page and its assets from a cache, and touches no other request. The build sets
// `self.FILES` and `self.BUILD`, so a new build is a new worker with a cache of its own.
const [page] = self.FILES;
const CACHE = `${page} ${self.BUILD}`;

self.addEventListener('install', (event) => {
  const filled = caches.open(CACHE).then((cache) => cache.addAll(self.FILES));
  event.waitUntil(filled.then(() => self.skipWaiting()));
});

self.addEventListener('activate', (event) => {
  const tidy = async () => {
    for (const name of await caches.keys()) {
      if (name.startsWith(`${page} `) && name !== CACHE) await caches.delete(name);
    }
    await self.clients.claim();
  };
  event.waitUntil(tidy());
});

self.addEventListener('fetch', (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (origin !== self.location.origin || !self.FILES.includes(pathname)) return;
  const cached = caches.match(pathname, { cacheName: CACHE });
  event.respondWith(cached.then((response) => response ?? fetch(event.request)));
});
