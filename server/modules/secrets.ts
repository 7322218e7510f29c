// The modules' secret keys. They lie in the store, so that every replica has a new one at once, and
// are wrapped under a key in keys.json, so that the database alone gives none away.
import { unwrapSecret, wrapSecret } from '#core/node.js';
import { Refusal } from '../../protocol/errors.ts';
import type { ModuleName } from '../../protocol/modules.ts';
import type { Context } from '../context.ts';
import { deleteWrapped, getWrapped, putWrapped } from '../store/module-keys.ts';

/** Inside a transaction, pass `{ keys, store: tx }`. */
type Keeper = Pick<Context, 'keys' | 'store'>;

/** A name keeps its first secret. An issuing key's name is its kid. */
export function putSecret(
  { keys, store }: Keeper,
  module: ModuleName,
  name: string,
  secret: Uint8Array,
): Promise<void> {
  const path = `${module}/${name}`;
  return putWrapped(store, path, wrapSecret(keys.wrapping, path, secret));
}

export async function getSecret(
  { keys, store }: Keeper,
  module: ModuleName,
  name: string,
): Promise<Uint8Array> {
  const path = `${module}/${name}`;
  const wrapped = await getWrapped(store, path);
  if (!wrapped) throw new Refusal('not_found', `the store has no secret for ${path}`);
  return unwrapSecret(keys.wrapping, path, wrapped);
}

export function deleteSecret({ store }: Keeper, module: ModuleName, name: string): Promise<void> {
  return deleteWrapped(store, `${module}/${name}`);
}
