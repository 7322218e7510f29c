// The client's storage on IndexedDB. Transactions that write run one at a time across all tabs.
import { deleteDB, type IDBPDatabase, type IDBPObjectStore, openDB } from 'idb';
import type { Reader, Storage } from '../../../client/index.ts';
import { Refusal } from '../../../protocol/errors.ts';

const NAME = 'blindtab';
const STORES = ['client', 'page'] as const;
type StoreName = (typeof STORES)[number];

let connection: Promise<IDBPDatabase> | null = null;

function database(): Promise<IDBPDatabase> {
  connection ??= open()
    .catch(async (error: unknown) => {
      // Browsers report a corrupt file in this way. The settings come back from their backup.
      if (!(error instanceof DOMException && error.name === 'UnknownError')) throw error;
      await deleteDB(NAME);
      return open();
    })
    .catch((error: unknown) => {
      connection = null;
      if (!(error instanceof DOMException && error.name === 'VersionError')) throw error;
      throw new Refusal('unknown_version', 'a newer release of the extension wrote its store');
    });
  return connection;
}

async function open(): Promise<IDBPDatabase> {
  const forget = (): void => {
    connection = null;
  };
  const opened: IDBPDatabase = await openDB(NAME, 1, {
    upgrade(fresh) {
      for (const store of STORES) fresh.createObjectStore(store);
    },
    blocking() {
      opened.close();
      forget();
    },
    terminated: forget,
  });
  return opened;
}

function readerOf<Mode extends IDBTransactionMode>(
  store: IDBPObjectStore<unknown, [StoreName], StoreName, Mode>,
): Reader {
  return {
    get: (key) => store.get(key),
    keys: async (prefix) =>
      (await store.getAllKeys(IDBKeyRange.bound(prefix, `${prefix}\uffff`))).map(String),
  };
}

function storageOn(name: StoreName): Storage {
  return {
    read: async (body) => body(readerOf((await database()).transaction(name).store)),
    async write(body) {
      // A sealed ballot must be on disk before it is sent, or its pad could be used again.
      const transaction = (await database()).transaction(name, 'readwrite', {
        durability: 'strict',
      });
      const { store, done } = transaction;
      // A request that fails aborts the transaction, which `done` reports.
      const queue = (request: Promise<unknown>): void => void request.catch(() => undefined);
      const result = body({
        ...readerOf(store),
        put: (key, value) => queue(store.put(value, key)),
        delete: (key) => queue(store.delete(key)),
      }).catch((error: unknown) => {
        if (!transaction.error) transaction.abort();
        throw error;
      });
      const [value] = await Promise.all([result, done]);
      return value;
    },
  };
}

export const clientStorage = storageOn('client');

/** What the page keeps that is too large for the preferences: the person's picture. */
export const pageStorage = storageOn('page');
