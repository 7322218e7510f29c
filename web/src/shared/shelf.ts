// The apps' state in IndexedDB. Every page and tab of one origin shares it, and its locks.
import { type IDBPDatabase, openDB } from 'idb';
import { useEffect } from 'preact/hooks';
import type { Shelf } from '../../../apps/shared/saved.ts';
import { type Loaded, useLoad } from './hooks.ts';

const DATABASE = 'blindtab-apps';
const TEXTS = 'texts';

let opened: Promise<IDBPDatabase> | undefined;
const changes = new BroadcastChannel(DATABASE);

function database(): Promise<IDBPDatabase> {
  opened ??= openDB(DATABASE, 1, { upgrade: (db) => void db.createObjectStore(TEXTS) });
  return opened;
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
