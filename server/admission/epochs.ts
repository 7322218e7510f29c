// The manifest that a request names. A signed one never changes, so each is read once.
import { LRUCache } from 'lru-cache';
import { Refusal } from '../../protocol/errors.ts';
import { GRACE_DAYS } from '../../protocol/manifest.ts';
import { dateOf } from '../../protocol/time.ts';
import { type Epoch, epochById } from '../store/manifests.ts';
import type { Store } from '../store/open.ts';

const caches = new WeakMap<Store, LRUCache<string, Epoch>>();

export async function knownEpoch(store: Store, id: string): Promise<Epoch> {
  const cache = caches.get(store) ?? new LRUCache<string, Epoch>({ max: 64 });
  caches.set(store, cache);
  const epoch = cache.get(id) ?? (await epochById(store, id));
  if (!epoch) throw new Refusal('wrong_manifest', `this network has no manifest ${id}`);
  cache.set(id, epoch);
  return epoch;
}

export function isPastGrace({ manifest }: Epoch, today: number): boolean {
  return today > manifest.lastDay + GRACE_DAYS;
}

/** The epoch, while it still takes ballots. */
export async function acceptingEpoch(store: Store, id: string, today: number): Promise<Epoch> {
  const epoch = await knownEpoch(store, id);
  if (isPastGrace(epoch, today)) {
    const last = dateOf(epoch.manifest.lastDay + GRACE_DAYS);
    throw new Refusal('epoch_ended', `this epoch took ballots until ${last}`);
  }
  return epoch;
}
