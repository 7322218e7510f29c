// A trustee's folder, unlocked and held by this process.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { processClock } from '../host/clock.ts';
import { fromHex } from '../protocol/bytes.ts';
import { Refusal } from '../protocol/errors.ts';
import type { Trustee } from '../protocol/manifest.ts';
import type { Clock } from '../protocol/time.ts';
import {
  type AskPassphrase,
  keysPath,
  readKeys,
  removeDrafts,
  type Secrets,
  writeEnvelope,
} from './keys.ts';
import { lockFolder, lockPath, Store, storePath } from './store.ts';

export interface Session {
  dir: string;
  self: Trustee;
  secrets: Secrets;
  passphrase: string | null;
  store: Store;
  now: Clock;
}

export interface SessionOptions {
  ask?: AskPassphrase;
  now?: Clock;
  /** For a command that changes nothing, and so may run beside `trustee run`. */
  readOnly?: boolean;
}

/** A key file with no store has no spent set, and must never be given an empty one. */
export function openStore(dir: string): Store {
  if (!existsSync(keysPath(dir))) {
    throw new Refusal('bad_config', `${dir} holds no trustee; make one with \`trustee init\``);
  }
  if (!existsSync(storePath(dir))) {
    throw new Refusal('bad_config', `${storePath(dir)} is gone; use \`trustee restore\``);
  }
  return new Store(dir);
}

export async function withSession<T>(
  dir: string,
  { ask, now = processClock, readOnly }: SessionOptions,
  body: (session: Session) => Promise<T>,
): Promise<T> {
  const store = openStore(dir);
  let lock: { close(): void } | undefined;
  try {
    if (!readOnly) {
      lock = lockFolder(dir);
      await removeDrafts(dir);
    }
    const { trustee, contents, passphrase } = await readKeys(dir, ask);
    return await body({ dir, self: trustee, secrets: contents, passphrase, store, now });
  } finally {
    store.close();
    lock?.close();
  }
}

/** A new seed is saved before the store mentions it, and an old one erased after it no longer does. */
export function saveSecrets({ dir, self, secrets, passphrase }: Session): Promise<void> {
  return writeEnvelope(keysPath(dir), { trustee: self, contents: secrets, passphrase });
}

export function signingKey({ secrets }: Session): Uint8Array {
  return fromHex(secrets.signing);
}

/** The last day of the signed epochs that the store no longer lists, or -1. */
export function erasedThrough(store: Store): number {
  return (store.setting('erased') as number | null) ?? -1;
}

/** Returns `path`, unless writing there would destroy the trustee. */
export function outputPath(dir: string, path: string): string {
  const own = [keysPath(dir), storePath(dir), lockPath(dir)].map((file) => resolve(file));
  if (!own.includes(resolve(path))) return path;
  throw new Refusal('conflict', `${path} is one of the trustee's own files; name another`);
}

/** The last day whose ballots a restored trustee refuses. */
export function cutoffOf(store: Store): number | null {
  return store.setting('cutoff') as number | null;
}
