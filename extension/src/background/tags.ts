// Decides where tag.js runs. It does not depend on what was clicked, which a site could measure.
import browser from 'webextension-polyfill';
import { openDevice } from '../platform/device.ts';
import { ALL_SITES, mayReadTags } from '../platform/permissions.ts';

const ID = 'conversion-tag';

export function syncTagReader(): Promise<void> {
  return navigator.locks.request(ID, async () => {
    const matches = await allowedSites();
    const [registered] = await browser.scripting.getRegisteredContentScripts();
    if (String(registered?.matches?.toSorted() ?? []) === String(matches.toSorted())) return;
    if (registered) await browser.scripting.unregisterContentScripts();
    if (matches.length === 0) return;
    await browser.scripting.registerContentScripts([{ id: ID, js: ['tag.js'], matches }]);
  });
}

async function allowedSites(): Promise<string[]> {
  const { build, tab } = await openDevice();
  if ((await tab.status()).consent !== 'yes') return [];
  // The demo's shop is on the demo's own server.
  const shop = build.pins ? [] : [`http://${new URL(build.server).hostname}/*`];
  return (await mayReadTags()) ? [...shop, ...ALL_SITES.origins] : shop;
}
