// The operator's side of a key directory: adding to it, reading it, and serving it.
import { Router } from 'express';
import * as core from '#core/node.js';
import { toHex } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import {
  claimedRootKey,
  type DirectoryKind,
  type KeyChain,
  type KeyDirectory,
  keysRoute,
  LINK,
  MAX_CHAIN_BYTES,
  MAX_LINKS,
  openDirectory,
} from '../../protocol/key-directory.ts';
import type { ModuleName } from '../../protocol/modules.ts';
import { encodeJson } from '../../protocol/parse.ts';
import { documentId, signDocument } from '../../protocol/signed.ts';
import type { Context } from '../context.ts';
import { addKeyLink, keyLinks } from '../store/module-keys.ts';
import { atomically, type Store } from '../store/open.ts';
import { putSecret } from './secrets.ts';

export interface KeyChange<Terms> {
  add?: { terms: Terms; secret: Uint8Array }[];
  /** Kids. */
  revoke?: string[];
}

/** Signs one more link, and stores it with its secrets. It signs nothing that an app would refuse. */
export function publishKeys<Terms>(
  { keys, store }: Pick<Context, 'keys' | 'store'>,
  kind: DirectoryKind<Terms>,
  rootSecret: Uint8Array,
  { add = [], revoke = [] }: KeyChange<Terms>,
): Promise<KeyDirectory<Terms>> {
  const { module } = kind;
  return atomically(store, async (tx) => {
    const links = await keyLinks(tx, module);
    const last = links.at(-1);
    const rootKey = toHex(core.signingPublicKey(rootSecret));
    if (last && claimedRootKey({ version: 1, links }) !== rootKey) {
      throw new Refusal('bad_config', `that is not the root key of this ${module} directory`);
    }
    const previous = last ? documentId(core, last.body) : null;
    const link = {
      version: 1 as const,
      module,
      previous,
      revoke,
      add: add.map((key) => key.terms),
    };
    const signed = signDocument(core, LINK, link, rootSecret);
    const chain: KeyChain = { version: 1, links: [...links, signed] };
    if (chain.links.length > MAX_LINKS || encodeJson(chain).length > MAX_CHAIN_BYTES) {
      throw new Refusal('too_large', 'the key directory is full');
    }
    const directory = openDirectory(core, kind, chain, rootKey);
    const unlisted = revoke.find((kid) => !directory.keys.has(kid));
    if (unlisted) throw new Refusal('not_found', `no listed key has the id ${unlisted}`);
    if (!(await addKeyLink(tx, module, links.length, signed))) {
      throw new Refusal('conflict', 'another command has just changed the keys; run this again');
    }
    for (const { terms, secret } of add) {
      await putSecret({ keys, store: tx }, module, kind.kidOf(terms), secret);
    }
    return directory;
  });
}

export async function readChain(store: Store, module: ModuleName): Promise<KeyChain> {
  const links = await keyLinks(store, module);
  if (links.length > 0) return { version: 1, links };
  throw new Refusal('not_ready', `there are no keys yet; run \`blindtab ${module} rotate\``);
}

/** Makes a reader that asks the store only whether the directory has grown. */
export function directoryReader<Terms>(
  kind: DirectoryKind<Terms>,
): (store: Store) => Promise<KeyDirectory<Terms>> {
  let known: { links: number; last: string; directory: KeyDirectory<Terms> } | undefined;
  return async (store) => {
    const seen = known;
    const tail = seen ? await keyLinks(store, kind.module, seen.links - 1) : [];
    if (seen && tail.length === 1 && tail[0]?.body === seen.last) return seen.directory;
    const chain = await readChain(store, kind.module);
    const directory = openDirectory(core, kind, chain, claimedRootKey(chain));
    known = { links: chain.links.length, last: chain.links.at(-1)?.body ?? '', directory };
    return directory;
  };
}

export function keyRoutes({ store }: Context, module: ModuleName): Router {
  return Router().get(keysRoute(module), async (_request, response) => {
    response.json(await readChain(store, module));
  });
}
