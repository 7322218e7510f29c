// Splits a large network into editions, so that a device's ballot, catalog and PIR pass stay the
// size of one edition. An ad is in one edition, and never moves: events for it may still wait.

import { groupBy } from '../../host/group-by.ts';
import { MAX_EDITIONS } from '../../protocol/bucket.ts';
import type { AdTerms } from '../../protocol/catalog.ts';
import { MAX_ADS } from '../../protocol/manifest.ts';
import { listInventory } from '../campaigns/inventory.ts';
import type { Context } from '../context.ts';
import { adEditions, type Market } from '../store/catalogs.ts';
import { byTopic } from './order.ts';

/** The slots of a new epoch: its fullest edition plus a quarter, rounded up to 64. 0 with no ads. */
export async function slotsNeeded({ store, config }: Context, firstDay: number): Promise<number> {
  const ads = (await listInventory(store, firstDay)).map(({ terms }) => terms);
  if (ads.length === 0) return 0;
  const placed = await adEditions(store);
  const added = placeNewAds(ads, placed, config.delivery.editionAds);
  const editions = groupBy(ads, ({ id }) => placed.get(id) ?? added.get(id));
  const fullest = Math.max(...[...editions.values()].map((edition) => edition.length));
  const slots = Math.max(1.25 * fullest, config.epochs.minSlots);
  return Math.min(64 * Math.ceil(slots / 64), MAX_ADS);
}

interface Room {
  edition: number;
  free: number;
  markets: Set<string>;
}

/**
 * The edition of each ad that has none. Ads for the same countries and languages share as few
 * editions as can hold them, and are dealt over those evenly by topic.
 */
export function placeNewAds(
  ads: readonly AdTerms[],
  placed: ReadonlyMap<string, number>,
  editionAds: number,
): Map<string, number> {
  let count = Math.min(Math.ceil(ads.length / editionAds), MAX_EDITIONS);
  for (const edition of placed.values()) count = Math.max(count, edition + 1);
  const residents = groupBy(ads, ({ id }) => placed.get(id));
  const rooms = Array.from({ length: count }, (_, edition): Room => {
    const here = residents.get(edition) ?? [];
    const free = Math.ceil(ads.length / count) - here.length;
    return { edition, free, markets: new Set(here.map(marketKey)) };
  });

  const added = new Map<string, number>();
  // In order, so that markets which must share an edition are alike.
  const markets = [...groupBy(residents.get(undefined) ?? [], marketKey)].sort(([a], [b]) =>
    a < b ? -1 : 1,
  );
  for (const [market, newcomers] of markets) {
    newcomers.sort(byTopic);
    for (const [position, edition] of takeSeats(rooms, market, newcomers.length).entries()) {
      added.set((newcomers[position] as AdTerms).id, edition);
    }
  }
  return added;
}

/** `count` editions, one for each ad in turn, with each edition's seats spread over the list. */
function takeSeats(rooms: Room[], market: string, count: number): number[] {
  const holds = ({ markets }: Room): number => Number(markets.has(market));
  const seats: { edition: number; place: number }[] = [];
  for (const room of rooms.toSorted((a, b) => holds(b) - holds(a) || b.free - a.free)) {
    const taken = Math.min(room.free, count - seats.length);
    if (taken <= 0) continue;
    room.free -= taken;
    room.markets.add(market);
    for (let seat = 0; seat < taken; seat++) {
      seats.push({ edition: room.edition, place: (seat + 0.5) / taken });
    }
  }
  return seats.sort((a, b) => a.place - b.place).map(({ edition }) => edition);
}

function marketKey({ targeting: { countries = [], languages = [] } }: AdTerms): string {
  return `${countries.toSorted().join()} ${languages.toSorted().join()}`;
}

/** Everyone for whom at least one of these ads may be. */
export function marketOf(ads: readonly AdTerms[]): Market {
  const union = (field: keyof Market): string[] => {
    const lists = ads.map(({ targeting }) => targeting[field] ?? []);
    return lists.some((list) => list.length === 0) ? [] : [...new Set(lists.flat())].sort();
  };
  return { countries: union('countries'), languages: union('languages') };
}
