// Turns today's ads into one signed catalog for each edition, when anything has changed.
import { sha256 } from '#core/node.js';
import { groupBy } from '../../host/group-by.ts';
import { toHex } from '../../protocol/bytes.ts';
import { type CatalogAd, MAX_PACKS_BYTES } from '../../protocol/catalog.ts';
import { Refusal } from '../../protocol/errors.ts';
import { GRACE_DAYS } from '../../protocol/manifest.ts';
import type { WholeCatalog } from '../../protocol/pages.ts';
import { encodeJson } from '../../protocol/parse.ts';
import { dayOf } from '../../protocol/time.ts';
import { type InventoryAd, listInventory } from '../campaigns/inventory.ts';
import type { Context } from '../context.ts';
import type { Job } from '../jobs/runner.ts';
import { adEditions, catalogChain, currentCatalogs, insertAdEditions } from '../store/catalogs.ts';
import { type Epoch, epochOnDay } from '../store/manifests.ts';
import { currentTaxonomy } from '../store/taxonomy.ts';
import { extendChain, readCatalog } from './chain.ts';
import { type Changes, describeChanges } from './changes.ts';
import { placeNewAds } from './editions.ts';
import { packCreatives } from './packs.ts';
import { preparePir } from './pir.ts';
import { giveSlots, type SlottedAd } from './slots.ts';

/** A catalog outlasts its epoch a little, so that ads go on until a device next looks. */
const OVERLAP_DAYS = 2;

export interface PublishOptions {
  /** Say what would change, and change nothing. */
  dryRun?: boolean;
  /** Publish over a rollback too. */
  release?: boolean;
}

export interface Publication {
  edition: number;
  /** Null if there was nothing to publish. */
  changes: Changes | null;
  ads: number;
  freeSlots: number;
  waitingForSlots: number;
}

/** For each list of ads, what else stood when the job last went through it. */
const lastPass = new WeakMap<readonly InventoryAd[], string>();

export const publishJob: Job = {
  name: 'publish',
  async run(context) {
    const { store } = context;
    const today = dayOf(context.now());
    const epoch = await epochOnDay(store, today);
    if (!epoch) return;
    // Comparing a large network's ads takes a second, and most passes have nothing new.
    const inventory = await listInventory(store, today);
    const heads = (await currentCatalogs(store, epoch.id)).map(({ file }) => file);
    const standing = [epoch.id, await currentTaxonomy(store), ...heads].join();
    if (lastPass.get(inventory) === standing) return;
    await publish(context, epoch);
    lastPass.set(inventory, standing);
  },
};

export async function epochInForce({ store, now }: Context): Promise<Epoch> {
  const epoch = await epochOnDay(store, dayOf(now()));
  if (epoch) return epoch;
  throw new Refusal(
    'not_ready',
    'no epoch is in force today: it needs ads, and every trustee to sign',
    60,
  );
}

export async function publish(
  context: Context,
  epoch: Epoch,
  options: PublishOptions = {},
): Promise<Publication[]> {
  const { store, config } = context;
  const inventory = await listInventory(store, dayOf(context.now()));
  let editions = await adEditions(store);
  const added = placeNewAds(
    inventory.map(({ terms }) => terms),
    editions,
    config.delivery.editionAds,
  );
  if (options.dryRun) {
    editions = new Map([...editions, ...added]);
  } else if (added.size > 0) {
    await insertAdEditions(store, added);
    editions = await adEditions(store);
  }

  // An edition that has run out of ads still gets a catalog: its devices go on sending ballots.
  const byEdition = groupBy(inventory, ({ terms }) => editions.get(terms.id));
  const publications: Publication[] = [];
  let refusal: Refusal | undefined;
  for (const edition of [...new Set(editions.values())].sort((a, b) => a - b)) {
    try {
      publications.push(
        await publishEdition(context, epoch, edition, byEdition.get(edition) ?? [], options),
      );
    } catch (error) {
      // One edition that is too large must not hold up the others.
      if (!(error instanceof Refusal) || error.code !== 'too_large') throw error;
      refusal ??= error;
    }
  }
  if (refusal) throw refusal;
  return publications;
}

async function publishEdition(
  context: Context,
  epoch: Epoch,
  edition: number,
  inventory: InventoryAd[],
  { dryRun = false, release = false }: PublishOptions,
): Promise<Publication> {
  const { store, config } = context;
  const { ads, free, waiting } = await giveSlots(store, epoch, edition, inventory, dryRun);
  const outcome = {
    edition,
    changes: null,
    ads: ads.length,
    freeSlots: free,
    waitingForSlots: waiting,
  };

  const taxonomy = await currentTaxonomy(store);
  const content = toHex(sha256(encodeJson([epoch.id, config.delivery.mode, taxonomy, ads])));
  const [head] = await catalogChain(store, edition, 1);
  const unchanged = head?.held ? head.manifest === epoch.id && !release : head?.content === content;
  if (unchanged) return outcome;

  const maxUnused = config.delivery.mode === 'bundle' ? roomInBundle(edition, ads) : Infinity;
  const previous = head ? await readCatalog(store, head) : null;
  const changes = describeChanges(previous, ads, epoch, config.delivery.mode);
  if (dryRun) return { ...outcome, changes };

  const { lastDay } = epoch.manifest;
  const draft = {
    version: 1 as const,
    manifest: epoch.id,
    edition,
    lastDay: lastDay + OVERLAP_DAYS,
    taxonomy,
    ...(await placeCreatives(context, ads, previous, lastDay + GRACE_DAYS, maxUnused)),
  };
  const won = await extendChain(context, head, draft, { content, held: false });
  return won ? { ...outcome, changes } : outcome;
}

/** The bytes that these ads leave free in a bundle. Refuses one that devices would refuse. */
function roomInBundle(edition: number, ads: readonly SlottedAd[]): number {
  const lengths = new Map(ads.map(({ creative }) => [creative?.sha256, creative?.length ?? 0]));
  const bytes = [...lengths.values()].reduce((sum, length) => sum + length, 0);
  if (bytes <= MAX_PACKS_BYTES) return MAX_PACKS_BYTES - bytes;
  throw new Refusal(
    'too_large',
    `edition ${edition} is not published: its creatives take ${bytes} bytes, and devices refuse a bundle over ${MAX_PACKS_BYTES}; set delivery.mode to "pir", or pause some of its ads and lower delivery.editionAds, so that new ads go to smaller editions`,
  );
}

async function placeCreatives(
  { store, config }: Context,
  slotted: readonly SlottedAd[],
  previous: WholeCatalog | null,
  keepUntil: number,
  maxUnused: number,
): Promise<Pick<WholeCatalog, 'delivery' | 'packs' | 'ads'>> {
  const showing = slotted.flatMap(({ terms, creative }) => (creative ? [{ terms, creative }] : []));
  const lengths = new Map(showing.map(({ creative }) => [creative.sha256, creative.length]));
  const { packs, places } = await packCreatives(store, lengths, previous, keepUntil, maxUnused);
  const pir =
    config.delivery.mode === 'pir' ? await preparePir(store, showing, previous, keepUntil) : null;

  const ads = slotted.map(({ terms, slot, creative }): CatalogAd => {
    const place = creative && places.get(creative.sha256);
    const record = pir?.positions.get(terms.id);
    return { ...terms, slot, creative: place ? { ...creative, ...place, record } : null };
  });
  return { delivery: pir?.delivery ?? { mode: 'bundle' }, packs, ads };
}
