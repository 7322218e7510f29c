// Undoes a publication. Devices refuse a chain that goes back, so the old ads get a new serial.
import { Refusal } from '../../protocol/errors.ts';
import type { Context } from '../context.ts';
import { catalogChain } from '../store/catalogs.ts';
import type { Epoch } from '../store/manifests.ts';
import { extendChain, readCatalog } from './chain.ts';

/** Publishes an edition's catalog of `steps` publications ago again, and holds it. Gives its serial. */
export async function rollBack(
  context: Context,
  epoch: Epoch,
  edition: number,
  steps: number,
): Promise<number> {
  const chain = await catalogChain(context.store, edition, steps + 1);
  const target = chain[steps];
  const catalog = target?.manifest === epoch.id ? await readCatalog(context.store, target) : null;
  if (!target || !catalog) {
    throw new Refusal(
      'not_found',
      `edition ${edition} has no catalog from ${steps} back in this epoch`,
    );
  }
  if (!(await extendChain(context, chain[0], catalog, { content: target.content, held: true }))) {
    throw new Refusal(
      'conflict',
      'a catalog was published meanwhile; look at the chain and try again',
    );
  }
  return target.serial;
}
