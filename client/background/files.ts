// Published files, checked against the hash that names them whether they come from the store or the server.
import { toHex } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import { filePath } from '../../protocol/routes.ts';
import type { RequestPurpose } from '../api/activity.ts';
import { FILES } from '../store/network.ts';
import { loadBytes } from '../store/record.ts';
import { request } from './request.ts';
import type { Run } from './run.ts';

const MAX_CACHED = 512;

export function hashOf({ core }: Run, bytes: Uint8Array): string {
  return toHex(core.sha256(bytes));
}

export async function download(
  run: Run,
  purpose: RequestPurpose,
  hash: string,
  limit: number,
): Promise<Uint8Array> {
  const bytes = await request(run, purpose, filePath(hash), limit);
  if (hashOf(run, bytes) !== hash) {
    throw new Refusal('bad_reply', `the ${purpose} file does not have the hash that names it`);
  }
  return bytes;
}

/** Downloads the file unless it is stored, and stores it. */
export async function keepFile(
  run: Run,
  purpose: RequestPurpose,
  hash: string,
  limit: number,
): Promise<Uint8Array> {
  const seen = run.kept.get(hash);
  if (seen) return seen;
  const stored = await run.read((reader) => loadBytes(reader, FILES + hash));
  let sound = false;
  const bytes = await cached(run, hash, async () => {
    sound = stored !== null && hashOf(run, stored) === hash;
    return stored && sound ? stored : download(run, purpose, hash, limit);
  });
  if (!sound && stored !== bytes)
    await run.write(async (writer) => writer.put(FILES + hash, bytes));
  run.kept.set(hash, bytes);
  return bytes;
}

/** `key` must name everything that the value depends on. A failure is not remembered. */
export function cached<T>({ files }: Run, key: string, make: () => Promise<T>): Promise<T> {
  const value = (files.get(key) as Promise<T> | undefined)?.catch(make) ?? make();
  files.delete(key);
  files.set(key, value);
  for (const oldest of files.keys()) {
    if (files.size <= MAX_CACHED) break;
    files.delete(oldest);
  }
  return value;
}
