// A gantry's uploads. A batch is stored before it is sent, and sent again until it has a receipt.
import { type Remote, retry } from '../../protocol/remote.ts';
import { type SigningCore, signBody } from '../../protocol/signed.ts';
import {
  BATCH,
  type Batch,
  BatchReceipt,
  MAX_GANTRY_BODY_BYTES,
  MAX_SIGHTINGS,
} from '../../protocol/toll/gantry.ts';
import type { GantryStore, LastBatch, Queued } from '../../protocol/toll/gantry-store.ts';
import { TOLL_ROUTES } from '../../protocol/toll/routes.ts';

export interface Uploaded {
  batches: number;
  sightings: number;
  suspects: number;
}

/** Sends all that is queued. `through` is the time before which nothing more will be queued. */
export async function upload(
  { core, store, secret }: { core: SigningCore; store: GantryStore; secret: Uint8Array },
  operator: Remote,
  through: number,
): Promise<Uploaded> {
  const sent: Uploaded = { batches: 0, sightings: 0, suspects: 0 };
  let hasMore = false;

  function nextBatch(): LastBatch {
    const last = store.lastBatch();
    if (last?.unsent) return last;
    let [count, bytes] = [0, 0];
    const fits = (entry: Queued): boolean => {
      bytes += JSON.stringify(entry).length;
      return ++count <= MAX_SIGHTINGS && bytes <= MAX_GANTRY_BODY_BYTES / 2;
    };
    const entries = store.dequeue(fits);
    hasMore = store.queued() > 0;
    const batch: Batch = {
      version: 1,
      number: (last?.number ?? 0) + 1,
      through: hasMore ? (last?.through ?? 0) : through,
      sightings: entries.flatMap((entry) => ('sighting' in entry ? entry.sighting : [])),
      suspects: entries.flatMap((entry) => ('suspect' in entry ? entry.suspect : [])),
    };
    const next = { number: batch.number, through: batch.through, unsent: JSON.stringify(batch) };
    store.setLastBatch(next);
    return next;
  }

  for (;;) {
    const isResent = Boolean(store.lastBatch()?.unsent);
    const last = store.atomically(nextBatch);
    const body = last.unsent ?? '';
    const signed = { body, signatures: [signBody(core, BATCH, body, secret)] };
    await retry(() => operator.post(TOLL_ROUTES.batches, signed, BatchReceipt));
    store.setLastBatch({ ...last, unsent: null });
    const { sightings, suspects }: Batch = JSON.parse(body);
    sent.batches++;
    sent.sightings += sightings.length;
    sent.suspects += suspects.length;
    if (!isResent && !hasMore) return sent;
  }
}
