// An app's own copy of a key directory. It pins the root key, only ever grows, and stops for good
// once the operator has signed two histories.
import { z } from 'zod';
import { PublicKey } from '../../protocol/bytes.ts';
import { asRefusal, Refusal } from '../../protocol/errors.ts';
import {
  claimedRootKey,
  type DirectoryKind,
  KeyChain,
  type KeyDirectory,
  keysRoute,
  longerChain,
  MAX_CHAIN_BYTES,
  openChain,
  openDirectory,
} from '../../protocol/key-directory.ts';
import { type Fetch, remote } from '../../protocol/remote.ts';
import type { SigningCore } from '../../protocol/signed.ts';
import { type Shelf, saved } from './saved.ts';

const State = z.object({
  version: z.literal(1),
  rootKey: PublicKey.nullable(),
  chain: KeyChain.nullable(),
  /** The address of someone else's copy, and how many links it has been seen to hold. */
  mirror: z.object({ url: z.string(), links: z.int() }).nullable(),
  /** A chain that contradicts `chain`, or itself. */
  fork: KeyChain.nullable(),
});
type State = z.infer<typeof State>;

export interface PinnedDirectory<Terms> {
  /** Needs no network. Null before the first `refresh`. */
  current(): Promise<KeyDirectory<Terms> | null>;
  /** Asks the server, and the mirror if there is one. */
  refresh(): Promise<KeyDirectory<Terms>>;
  /** Takes a chain that came some other way, such as in a file. */
  adopt(chain: KeyChain): Promise<KeyDirectory<Terms>>;
  /** From now on, a new key is used only once this mirror lists it too. Null stops asking. */
  setMirror(url: string | null): Promise<void>;
  /** After a fork, `chain` and `fork` are the evidence. */
  state(): Promise<State>;
}

export function pinnedDirectory<Terms>(deps: {
  core: SigningCore;
  kind: DirectoryKind<Terms>;
  shelf: Shelf;
  fetch: Fetch;
  /** The operator's origin. */
  server: string;
  /** Without it, the first key seen is pinned. */
  rootKey?: string | undefined;
}): PinnedDirectory<Terms> {
  const { core, kind, fetch } = deps;
  const store = saved<State>(deps.shelf, `${kind.module}-keys`, State, () => ({
    version: 1,
    rootKey: deps.rootKey ?? null,
    chain: null,
    mirror: null,
    fork: null,
  }));
  let cache: { tag: string; directory: KeyDirectory<Terms> } | undefined;

  function directoryOf({ rootKey, chain, mirror, fork }: State): KeyDirectory<Terms> | null {
    if (fork) {
      throw new Refusal(
        'forked_directory',
        'the operator has signed two different lists of keys, which could mark you out; the evidence is saved',
      );
    }
    if (deps.rootKey && rootKey !== deps.rootKey) {
      throw new Refusal('conflict', `another root key is already pinned here: ${rootKey}`);
    }
    if (!rootKey || !chain) return null;
    const tag = `${mirror?.links} ${chain.links.at(-1)?.body}`;
    if (cache?.tag !== tag) {
      cache = { tag, directory: openDirectory(core, kind, chain, rootKey, mirror?.links) };
    }
    return cache.directory;
  }

  function merge(state: State, chain: KeyChain): void {
    if (state.fork) return;
    state.rootKey ??= claimedRootKey(chain);
    try {
      openDirectory(core, kind, chain, state.rootKey);
    } catch (error) {
      if (asRefusal(error)?.code !== 'forked_directory') throw error;
      state.fork = chain;
      return;
    }
    const longer = longerChain(chain, state.chain ?? chain);
    if (longer) state.chain = longer;
    else state.fork = chain;
  }

  /** A mirror can fail or lie, but without the root key it cannot accuse the operator. */
  async function askMirror(url: string, rootKey: string): Promise<KeyChain> {
    const chain = await remote(fetch, url).get(url, KeyChain, MAX_CHAIN_BYTES);
    openChain(core, kind.module, chain, rootKey);
    return chain;
  }

  async function change(alter: (state: State) => void): Promise<KeyDirectory<Terms>> {
    const state = await store.update((state) => {
      alter(state);
      return state;
    });
    return directoryOf(state) as KeyDirectory<Terms>;
  }

  function witness(state: State, url: string, chain: KeyChain): void {
    merge(state, chain);
    const seen = state.mirror?.url === url ? state.mirror.links : 0;
    state.mirror = { url, links: Math.max(seen, chain.links.length) };
  }

  const adopt = (chain: KeyChain): Promise<KeyDirectory<Terms>> =>
    change((state) => merge(state, chain));
  const download = (): Promise<KeyChain> =>
    remote(fetch, deps.server).get(keysRoute(kind.module), KeyChain, MAX_CHAIN_BYTES);

  return {
    adopt,
    state: store.read,
    current: async () => directoryOf(await store.read()),
    async refresh() {
      const directory = await adopt(await download());
      const { mirror } = await store.read();
      const copy = mirror && (await askMirror(mirror.url, directory.rootKey).catch(() => null));
      if (!copy) return directory;
      return change((state) => {
        // The person may have chosen another mirror while this one was answering.
        if (state.mirror?.url === mirror.url) witness(state, mirror.url, copy);
      });
    },
    async setMirror(url) {
      if (url === null) {
        await change((state) => Object.assign(state, { mirror: null }));
        return;
      }
      const copy = await askMirror(url, (await adopt(await download())).rootKey);
      await change((state) => witness(state, url, copy));
    },
  };
}
