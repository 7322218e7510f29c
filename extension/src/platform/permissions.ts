// The optional permissions. A browser shows its prompt only if asked straight from a click.
import browser, { type Permissions } from 'webextension-polyfill';

export const HISTORY: Permissions.Permissions = { permissions: ['history'] };
export const ALL_SITES = { origins: ['https://*/*'] };

/** The server, which Firefox lets a person withdraw, and the kinds of data that Firefox lists. */
export function adPermissions(): Permissions.Permissions {
  const manifest = browser.runtime.getManifest();
  const kinds = manifest.browser_specific_settings?.gecko?.data_collection_permissions?.optional;
  return { origins: manifest.host_permissions, ...(kinds && { data_collection: kinds }) };
}

/** Gives a permission back. One that an administrator or the manifest requires stays. */
export async function release(permissions: Permissions.Permissions): Promise<void> {
  await browser.permissions.remove(permissions).catch(() => false);
}
