// Passes the browser's history to the client, if the person has allowed that. Nothing here sends.
import browser, { type History } from 'webextension-polyfill';
import { createBrowsing } from '../../../client/browsing/index.ts';
import type { Browsing } from '../../../client/index.ts';
import type { HostTable } from '../../../protocol/taxonomy.ts';
import { DAY_MS } from '../../../protocol/time.ts';
import { announceChange } from '../platform/changes.ts';
import { type Device, openDevice } from '../platform/device.ts';

/** Two half-lives of a topic's score. */
const PAST_DAYS = 28;
const PAST_PAGES = 5000;
/** A visit is reported before its page has a title. */
const TITLE_WAIT_MS = 3000;

let hosts: Promise<HostTable> | undefined;

function defaultHosts(): Promise<HostTable> {
  hosts ??= fetch('/hosts.json').then((response) => response.json());
  return hosts;
}

/** In order of arrival, so that a visit is never learned after its removal. */
export function withBrowsing<T>(
  work: (browsing: Browsing, device: Device) => Promise<T>,
): Promise<T> {
  return navigator.locks.request('browsing', async () => {
    const device = await openDevice();
    const result = await work(createBrowsing({ ...device.platform, defaultHosts }), device);
    announceChange();
    return result;
  });
}

/** The API exists only while the permission is held. Calling this twice adds nothing. */
export function watchHistory(): void {
  browser.history?.onVisited.addListener(onVisited);
  browser.history?.onVisitRemoved.addListener(onVisitRemoved);
}

export function learnPast(): Promise<void> {
  return learn(() => pagesSince(Date.now() - PAST_DAYS * DAY_MS));
}

function onVisited(page: History.HistoryItem): void {
  void learn(async () => [page]);
  if (page.title) return;
  const since = (page.lastVisitTime ?? Date.now()) - 1;
  const titled = async (): Promise<History.HistoryItem[]> =>
    (await pagesSince(since)).filter(({ url, title }) => url === page.url && title);
  setTimeout(() => void learn(titled), TITLE_WAIT_MS);
}

function onVisitRemoved({ allHistory, urls }: History.OnVisitRemovedRemovedType): void {
  void withBrowsing((browsing) => browsing.forget(allHistory ? 'all' : urls));
}

async function pagesSince(startTime: number): Promise<History.HistoryItem[]> {
  return (await browser.history?.search({ text: '', startTime, maxResults: PAST_PAGES })) ?? [];
}

function learn(read: () => Promise<History.HistoryItem[]>): Promise<void> {
  return withBrowsing(async (browsing, { tab, platform }) => {
    if ((await tab.status()).consent !== 'yes') return;
    const pages = await read();
    // History is on the real clock, and a demo is not.
    const shift = platform.now() - Date.now();
    await browsing.visited(
      pages.flatMap(({ url, title, lastVisitTime = Date.now() }) =>
        url ? { url, title, at: Math.ceil(lastVisitTime + shift) } : [],
      ),
    );
  });
}
