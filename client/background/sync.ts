// Brings the manifest and the catalog up to date. What it asks for is the same for every device
// of an edition that last synced at the same time.
import type { Catalog } from '../../protocol/catalog.ts';
import { Refusal } from '../../protocol/errors.ts';
import { Directory } from '../../protocol/network.ts';
import { parseJson } from '../../protocol/parse.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { dateOf, dayOf } from '../../protocol/time.ts';
import {
  FILES,
  NETWORK,
  type Network,
  OFFERED,
  OFFERED_PAGES,
  QUERY,
  STOCKED,
} from '../store/network.ts';
import { OPERATOR_TOPICS } from '../store/profile.ts';
import { load, save, sweep } from '../store/record.ts';
import type { Writer } from '../store/storage.ts';
import { marketOf } from '../targeting/viewer.ts';
import { followChain, loadCatalog } from './catalog.ts';
import { chooseEdition } from './edition.ts';
import { checkPins, coversToday, loadEpoch, loadKeys } from './manifest.ts';
import { admitPages } from './pages.ts';
import { request } from './request.ts';
import type { Run } from './run.ts';
import { needsStock, restock, shelvable, stock } from './stock.ts';

const MAX_DIRECTORY_BYTES = 512 * 2 ** 10;

export async function sync(run: Run, { mayMove = false } = {}): Promise<void> {
  const reply = await request(run, 'directory', ROUTES.directory, MAX_DIRECTORY_BYTES);
  const { manifest, editions, country } = parseJson(Directory, reply, 'the directory', 'bad_reply');
  const held = await run.get(NETWORK);
  const epoch = await loadEpoch(run, manifest, held);
  const market = await run.read(async (_, preferences) => marketOf(run, preferences, country));
  const seat = chooseEdition(run.random, editions, market, held, mayMove);
  const confirmed = { ...epoch, ...seat, country, confirmedAt: run.now() };

  const unchanged =
    held?.catalog === seat.catalog &&
    held.manifestId === epoch.manifestId &&
    held.edition === seat.edition;
  if (unchanged) {
    checkExpiry(run, held);
    await run.write(async (writer) => save(writer, NETWORK, { ...held, ...confirmed }));
    if (await run.read((reader) => needsStock(reader, held))) {
      await stock(run, held, await loadCatalog(run, held, held.catalog));
    }
    return;
  }

  await loadKeys(run, epoch.manifest);
  await run.write(async (writer) => {
    // Otherwise a run of refused catalogs would fill the disk.
    const before = await load(writer, OFFERED);
    if (before && before !== seat.catalog && before !== held?.catalog)
      writer.delete(FILES + before);
    save(writer, OFFERED, seat.catalog);
  });
  const catalog = await loadCatalog(run, epoch, seat.catalog);
  if (catalog.edition !== seat.edition) {
    throw new Refusal('bad_catalog', 'the catalog belongs to another edition');
  }
  checkExpiry(run, catalog);
  const { serial, lastDay } = catalog;
  const chainBrokenAt = await checkChain(run, catalog, held);
  const ads = await admitPages(run, epoch, catalog);
  // A date in the future would make every honest catalog look older.
  const published = Math.min(catalog.published, run.now());
  const network = { ...confirmed, serial, published, lastDay, ads, chainBrokenAt };
  const shelf = await shelvable(run, catalog);
  await run.write(async (writer) => {
    save(writer, NETWORK, network);
    save(writer, STOCKED, null);
    save(writer, OFFERED_PAGES, null);
    await restock(writer, shelf);
    await sweepFiles(writer, network, catalog);
  });
  await stock(run, network, catalog);
}

/** The network, if its manifest is today's. */
export async function currentNetwork(run: Run): Promise<Network | null> {
  const network = await run.get(NETWORK);
  return network && coversToday(run, network) ? network : null;
}

export async function requireNetwork(run: Run): Promise<Network> {
  const network = await currentNetwork(run);
  if (!network) throw new Refusal('not_ready', 'this device has no manifest for today');
  // An update may have raised the floors since the manifest was accepted.
  checkPins(run, network.manifest);
  return network;
}

function checkExpiry({ now }: Run, { lastDay }: { lastDay: number }): void {
  if (dayOf(now()) > lastDay) {
    throw new Refusal('bad_catalog', `the catalog expired on ${dateOf(lastDay)}`);
  }
}

/**
 * When the chain was last broken. An operator that restores a backup forks, so a fork is noted and
 * taken. Refusing would stop no attack: the signer could as well give one person an unbroken chain.
 * An older catalog is refused, since anyone who serves the directory could replay one.
 * A gap that cannot be checked is no sign of a fork: any device that was long offline has one.
 */
async function checkChain(
  run: Run,
  catalog: Catalog,
  held: Network | null,
): Promise<number | null> {
  if (held?.edition !== catalog.edition) return null;
  const chain = await followChain(run, catalog, held);
  if (chain === 'linked') return held.chainBrokenAt;
  const older = (catalog.published - held.published || catalog.serial - held.serial) < 0;
  if (older && catalog.manifest === held.manifestId) {
    throw new Refusal('bad_catalog', 'the catalog is older than the one that this device holds');
  }
  return chain === 'forked' ? run.now() : held.chainBrokenAt;
}

async function sweepFiles(writer: Writer, network: Network, catalog: Catalog): Promise<void> {
  const groups = [
    ...(catalog.delivery.mode === 'pir' ? catalog.delivery.groups : []),
    ...((await load(writer, QUERY))?.groups ?? []),
  ];
  const needed = new Set([
    network.manifest.keys,
    network.catalog,
    ...catalog.pages.map(({ file }) => file),
    catalog.taxonomy,
    (await load(writer, OPERATOR_TOPICS))?.file,
    ...groups.map(({ mask }) => mask),
  ]);
  await sweep(writer, FILES, (hash) => needed.has(hash));
}
