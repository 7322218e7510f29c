// The modules' key directories, and their secrets as ciphertext.
import type { ModuleName } from '../../protocol/modules.ts';
import type { Signed } from '../../protocol/signed.ts';
import type { Store } from './open.ts';

export interface ModuleKeyTables {
  key_links: { module: ModuleName; serial: number; signed: string };
  secrets: { name: string; wrapped: Uint8Array };
}

/** The links from the one numbered `first`, counting from 0. */
export async function keyLinks(store: Store, module: ModuleName, first = 0): Promise<Signed[]> {
  const rows = await store
    .selectFrom('key_links')
    .select('signed')
    .where('module', '=', module)
    .where('serial', '>=', first)
    .orderBy('serial')
    .execute();
  return rows.map(({ signed }) => JSON.parse(signed));
}

/** False if that place is taken. */
export async function addKeyLink(
  store: Store,
  module: ModuleName,
  serial: number,
  signed: Signed,
): Promise<boolean> {
  const { numInsertedOrUpdatedRows } = await store
    .insertInto('key_links')
    .values({ module, serial, signed: JSON.stringify(signed) })
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirstOrThrow();
  return numInsertedOrUpdatedRows === 1n;
}

/** A name keeps its first value. */
export async function putWrapped(store: Store, name: string, wrapped: Uint8Array): Promise<void> {
  await store
    .insertInto('secrets')
    .values({ name, wrapped })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export async function getWrapped(store: Store, name: string): Promise<Uint8Array | undefined> {
  const query = store.selectFrom('secrets').select('wrapped').where('name', '=', name);
  return (await query.executeTakeFirst())?.wrapped;
}

export async function deleteWrapped(store: Store, name: string): Promise<void> {
  await store.deleteFrom('secrets').where('name', '=', name).execute();
}
