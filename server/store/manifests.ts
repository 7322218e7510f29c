// Manifests that every trustee has signed.
import { Manifest } from '../../protocol/manifest.ts';
import { parseJson } from '../../protocol/parse.ts';
import type { Store } from './open.ts';

export interface ManifestTables {
  manifests: { id: string; first_day: number; last_day: number; body: string; file: string };
}

export interface Epoch {
  /** The manifest's id. */
  id: string;
  /** The file of the signed manifest. */
  file: string;
  manifest: Manifest;
}

function toEpoch({ id, file, body }: ManifestTables['manifests']): Epoch {
  return { id, file, manifest: parseJson(Manifest, body, 'a stored manifest', 'internal') };
}

export async function insertManifest(
  store: Store,
  row: ManifestTables['manifests'],
): Promise<void> {
  await store
    .insertInto('manifests')
    .values(row)
    .onConflict((conflict) => conflict.column('id').doNothing())
    .execute();
}

export async function epochById(store: Store, id: string): Promise<Epoch | null> {
  const row = await store
    .selectFrom('manifests')
    .selectAll()
    .where('id', '=', id)
    .executeTakeFirst();
  return row ? toEpoch(row) : null;
}

export async function epochOnDay(store: Store, day: number): Promise<Epoch | null> {
  const [first] = await epochsFrom(store, day);
  return first && first.manifest.firstDay <= day ? first : null;
}

/** The epochs that end on `day` or later, oldest first. */
export async function epochsFrom(store: Store, day: number): Promise<Epoch[]> {
  const rows = await store
    .selectFrom('manifests')
    .selectAll()
    .where('last_day', '>=', day)
    .orderBy('first_day')
    .execute();
  return rows.map(toEpoch);
}
