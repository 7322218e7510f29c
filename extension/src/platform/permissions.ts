// The optional permissions. A browser shows its prompt only if asked straight from a click.
import browser, { type Permissions } from 'webextension-polyfill';

const TAGS_KEY = 'tags';

export const HISTORY: Permissions.Permissions = { permissions: ['history'] };
export const ALL_SITES = { origins: ['https://*/*'] };

/** The server, which Firefox lets a person withdraw, and the kinds of data that Firefox lists. */
export function adPermissions(): Permissions.Permissions {
  const manifest = browser.runtime.getManifest();
  const kinds = manifest.browser_specific_settings?.gecko?.data_collection_permissions?.optional;
  return { origins: manifest.host_permissions, ...(kinds && { data_collection: kinds }) };
}

/** Gives it back, unless an administrator has made it required. */
export async function releaseHistory(): Promise<void> {
  await browser.permissions.remove(HISTORY).catch(() => false);
}

export async function mayReadTags(): Promise<boolean> {
  const { [TAGS_KEY]: wanted } = await browser.storage.local.get(TAGS_KEY);
  return wanted === true && browser.permissions.contains(ALL_SITES);
}

/** Turning it off keeps the permission: with all sites, Chrome would also take away the server. */
export async function allowTags(wanted: boolean): Promise<void> {
  const on = wanted && (await browser.permissions.request(ALL_SITES));
  await browser.storage.local.set({ [TAGS_KEY]: on });
}
