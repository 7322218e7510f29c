// A restored store ends in catalogs that devices may have left behind, and they refuse to go back.
import { dayOf } from '../../protocol/time.ts';
import type { Context } from '../context.ts';
import { currentCatalogs } from '../store/catalogs.ts';
import { epochOnDay } from '../store/manifests.ts';
import { extendChain, readCatalog } from './chain.ts';

/** Publishes each catalog in force again, dated now. One that a rollback holds stays held. */
export async function renewCatalogs(context: Context): Promise<void> {
  const { store, now } = context;
  const epoch = await epochOnDay(store, dayOf(now()));
  for (const head of epoch ? await currentCatalogs(store, epoch.id) : []) {
    const catalog = await readCatalog(store, head);
    if (catalog) await extendChain(context, head, catalog, head);
  }
}
