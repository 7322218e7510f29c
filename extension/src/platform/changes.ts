// Tells open pages that the store has changed. Unlike a message, it wakes nothing that is asleep.

const NAME = 'changes';

export function announceChange(): void {
  const channel = new BroadcastChannel(NAME);
  channel.postMessage(null);
  channel.close();
}

/** Also hears this page's own announcements. Returns a function that stops listening. */
export function onChange(listener: () => void): () => void {
  const channel = new BroadcastChannel(NAME);
  channel.onmessage = listener;
  return () => channel.close();
}
