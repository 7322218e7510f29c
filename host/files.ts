// Small files that must survive a crash whole, and files of stated size that users name.
import { randomUUID } from 'node:crypto';
import { open, readFile, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { Refusal } from '../protocol/errors.ts';

/** Replaces a file in one step. Unless `mode` says otherwise, only its owner can read it. */
export async function writePrivateFile(
  path: string,
  data: string | Uint8Array,
  mode = 0o600,
): Promise<void> {
  const draft = `${path}.${randomUUID()}.tmp`;
  const file = await open(draft, 'wx', mode);
  try {
    await file
      .writeFile(data)
      .then(() => file.sync())
      .finally(() => file.close());
    await rename(draft, path);
  } catch (error) {
    // It may hold a secret, under a name that nobody would look for.
    await rm(draft, { force: true });
    throw error;
  }
  const folder = await open(dirname(path), 'r');
  await folder.sync().finally(() => folder.close());
}

/** Reads a file that a person named, after checking its size. */
export async function readInputFile(path: string, maxBytes: number): Promise<Buffer> {
  try {
    const { size } = await stat(path);
    if (size > maxBytes) {
      throw new Refusal('too_large', `${path} has ${size} bytes; the limit is ${maxBytes}`);
    }
    return await readFile(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR')
      throw new Refusal('not_found', `${path} does not exist`);
    if (code === 'EISDIR') throw new Refusal('bad_request', `${path} is a folder, not a file`);
    if (code === 'EACCES') throw new Refusal('forbidden', `you may not read ${path}`);
    throw error;
  }
}

/** Writes a file where a person asked for it. */
export async function writeOutputFile(
  path: string,
  data: string | Uint8Array,
  mode = 0o600,
): Promise<void> {
  try {
    await writePrivateFile(path, data, mode);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') throw new Refusal('not_found', `${dirname(path)} does not exist`);
    if (code === 'ENOTDIR') throw new Refusal('bad_request', `${dirname(path)} is not a folder`);
    if (code === 'EISDIR') throw new Refusal('bad_request', `${path} is a folder, not a file`);
    if (code === 'EACCES') throw new Refusal('forbidden', `you may not write ${path}`);
    throw error;
  }
}
