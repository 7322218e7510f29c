// The apps' state in IndexedDB. Every page and tab of one origin shares it, and its locks.
import { type IDBPDatabase, openDB } from 'idb';
import { useEffect } from 'preact/hooks';
import type { Shelf } from '../../../apps/shared/saved.ts';
import { Refusal } from '../../../protocol/errors.ts';
import { type Loaded, useLoad } from './hooks.ts';

const DATABASE = 'blindtab-apps';
const TEXTS = 'texts';

let opened: Promise<IDBPDatabase> | undefined;
const changes = new BroadcastChannel(DATABASE);

function database(): Promise<IDBPDatabase> {
  opened ??= open().catch((error: unknown) => {
    opened = undefined;
    if (!(error instanceof DOMException && error.name === 'VersionError')) throw error;
    throw new Refusal('unknown_version', 'a newer release wrote what is saved here; reload');
  });
  return opened;
}

/** A connection that stayed open would hold up a newer release's upgrade in another tab. */
async function open(): Promise<IDBPDatabase> {
  const close = (): void => {
    db.close();
    opened = undefined;
  };
  const db: IDBPDatabase = await openDB(DATABASE, 1, {
    upgrade: (fresh) => void fresh.createObjectStore(TEXTS),
    blocking: close,
    terminated: close,
  });
  return db;
}

export const browserShelf: Shelf = {
  get: async (name) => (await (await database()).get(TEXTS, name)) ?? null,
  async put(name, text) {
    const tx = (await database()).transaction(TEXTS, 'readwrite', { durability: 'strict' });
    await Promise.all([text === null ? tx.store.delete(name) : tx.store.put(text, name), tx.done]);
    changes.postMessage(name);
  },
  lock: async (name, work) => navigator.locks.request(`${DATABASE}/${name}`, work),
};

/** Loads again whenever any tab writes to the shelf. `load` must only read. */
export function useSaved<T>(load: () => Promise<T>, key = ''): Loaded<T> {
  const loaded = useLoad(load, key);
  useEffect(() => {
    const listener = new BroadcastChannel(DATABASE);
    listener.onmessage = loaded.reload;
    return () => listener.close();
  }, []);
  return loaded;
}
