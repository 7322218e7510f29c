// A module's issuing keys, as a hash chain under one offline root key. A key for each user would
// undo blinding, so a slot has one live key, and two chains that differ prove the operator cheated.
import { z } from 'zod';
import { Hash } from './bytes.ts';
import { Refusal } from './errors.ts';
import { MODULE_NAMES, type ModuleName, publicPath } from './modules.ts';
import { parse } from './parse.ts';
import { type DocumentKind, documentId, openDocument, Signed, type SigningCore } from './signed.ts';

export const MAX_LINKS = 4096;
export const MAX_CHAIN_BYTES = 16 * 2 ** 20;

/** GET: the `KeyChain`. */
export function keysRoute(module: ModuleName): string {
  return `${publicPath(module)}/keys`;
}

const Link = z.object({
  version: z.literal(1),
  module: z.enum(MODULE_NAMES),
  /** The id of the link before. */
  previous: Hash.nullable(),
  revoke: z.array(Hash).max(1024),
  /** The terms of each new key, in its module's form. */
  add: z.array(z.unknown()).max(1024),
});
export type Link = z.infer<typeof Link>;
export const LINK: DocumentKind<Link> = { name: 'key directory', schema: Link };

export const KeyChain = z.object({
  version: z.literal(1),
  links: z.array(Signed).min(1).max(MAX_LINKS),
});
export type KeyChain = z.infer<typeof KeyChain>;

/** What one module's keys look like. `terms` holds the public key and all that it is good for. */
export interface DirectoryKind<Terms> {
  module: ModuleName;
  terms: z.ZodType<Terms>;
  /** The hash of the terms, in hex. It throws if they are not sound. */
  kidOf(terms: Terms): string;
  /** What only one live key may be for, such as a month and a price class. */
  slotOf(terms: Terms): string;
}

export interface ListedKey<Terms> {
  kid: string;
  terms: Terms;
  revoked: boolean;
}

export interface KeyDirectory<Terms> {
  rootKey: string;
  /** The id of the last link. */
  head: string;
  /** By kid, oldest first. */
  keys: ReadonlyMap<string, ListedKey<Terms>>;
}

/** Who claims to have signed a chain, for a first contact that has no key to go by. */
export function claimedRootKey(chain: KeyChain): string {
  const key = chain.links[0]?.signatures[0]?.key;
  if (key) return key;
  throw new Refusal('bad_signature', 'nobody signed the key directory');
}

/** The links, if the root key signed each for this module, as the successor of the one before. */
export function openChain(
  core: SigningCore,
  module: ModuleName,
  chain: KeyChain,
  rootKey: string,
): Link[] {
  let previous: string | null = null;
  return chain.links.map((signed) => {
    const link = openDocument(core, LINK, signed, [{ name: 'the pinned root key', key: rootKey }]);
    if (link.module !== module) {
      throw new Refusal('bad_directory', `the key directory is for ${link.module}, not ${module}`);
    }
    if (link.previous !== previous) {
      throw new Refusal('bad_directory', 'a link of the key directory is missing or out of order');
    }
    previous = documentId(core, signed.body);
    return link;
  });
}

/** Keys added after the first `trusted` links are left out. Revocations always count. */
export function openDirectory<Terms>(
  core: SigningCore,
  kind: DirectoryKind<Terms>,
  chain: KeyChain,
  rootKey: string,
  trusted = chain.links.length,
): KeyDirectory<Terms> {
  const keys = new Map<string, ListedKey<Terms>>();
  const slots = new Map<string, ListedKey<Terms>>();
  for (const [index, { revoke, add }] of openChain(core, kind.module, chain, rootKey).entries()) {
    for (const kid of revoke) {
      const key = keys.get(kid);
      if (key) key.revoked = true;
    }
    for (const listed of index < trusted ? add : []) {
      const terms = parse(kind.terms, listed, 'a listed key', 'bad_directory');
      const [kid, slot] = [kind.kidOf(terms), kind.slotOf(terms)];
      if (keys.has(kid) || slots.get(slot)?.revoked === false) {
        throw new Refusal('forked_directory', `the key directory lists two keys for ${slot}`);
      }
      const key = { kid, terms, revoked: false };
      keys.set(kid, key);
      slots.set(slot, key);
    }
  }
  return { rootKey, head: documentId(core, chain.links.at(-1)?.body ?? ''), keys };
}

/** Of two opened chains, the one that continues the other; null if they fork. */
export function longerChain(one: KeyChain, other: KeyChain): KeyChain | null {
  const [short, long] = one.links.length <= other.links.length ? [one, other] : [other, one];
  return short.links.every(({ body }, index) => body === long.links[index]?.body) ? long : null;
}
