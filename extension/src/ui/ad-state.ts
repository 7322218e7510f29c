// Why there is no ad, in words, for the new tab and for Activity.
import browser from 'webextension-polyfill';
import { HOUR_MS } from '../../../protocol/time.ts';
import type { Device } from '../platform/device.ts';
import { adPermissions } from '../platform/permissions.ts';
import { momentOf, timeOf } from './words.ts';

export interface Holdup {
  kind: 'working' | 'waiting' | 'stuck' | 'permission';
  title: string;
  detail: string;
}

/** What keeps ads from a person who has said yes, or null if nothing does. */
export async function findHoldup({ build, demo, platform, tab }: Device): Promise<Holdup | null> {
  const { ads } = await tab.status();
  if (ads === 'off' || ads === 'paused') return null;
  const { host } = new URL(build.server);
  const stuck = (title: string, detail: string): Holdup => ({ kind: 'stuck', title, detail });

  if (ads === 'newer_store') {
    return stuck(
      'Update the extension',
      'A later release wrote your data. This one leaves it alone.',
    );
  }
  if (!(await browser.permissions.contains(adPermissions()))) {
    const detail = `The browser does not let the extension reach ${host}, so nothing is sent.`;
    return { kind: 'permission', title: 'Ads need a permission', detail };
  }
  if (demo?.reachable === false) {
    return stuck('The demo is not running', `Nothing answers at ${host}. Run “npm start”.`);
  }
  const { network, fault, fetching, nextFetchAt, requests } = await tab.activity();
  if (ads === 'stale') {
    return stuck('Ads have stopped', `They start again once ${host} confirms its list of ads.`);
  }
  if (network && network.cachedAds > 0) return null;
  if (fault)
    return stuck('No ad yet', `The last try failed: ${fault.message}. It will be repeated.`);
  if (network && !fetching && nextFetchAt !== null && nextFetchAt > platform.now()) {
    if (requests.some(({ purpose }) => purpose === 'creatives')) return null;
    if (nextFetchAt - platform.now() > HOUR_MS) {
      return stuck(
        'No ad today',
        `Today’s one fetch is used. The next is on ${momentOf(nextFetchAt)}.`,
      );
    }
    const detail = `They come at about ${timeOf(nextFetchAt)}. The wait keeps the server from linking that request to your enrolment.`;
    if (build.pins) return { kind: 'waiting', title: 'Your first ads are on their way', detail };
  }
  return {
    kind: 'working',
    title: 'Getting your first ads',
    detail: network
      ? 'Fetching a few, in a way that hides from the server which ones.'
      : 'Reading the list of ads and checking the trustees’ signatures.',
  };
}
