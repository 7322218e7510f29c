// The issuer's public files: all that a verifier needs, and nothing secret.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as core from '#core/attest.js';
import { readInputFile, writeOutputFile } from '../../../host/files.ts';
import { MAX_LIST_BYTES } from '../../../protocol/attest/messages.ts';
import { Refusal } from '../../../protocol/errors.ts';

export const PUBLIC_FOLDER = 'public';
export const KEY_FILE = 'issuer.bin';
export const LIST_FILE = 'revocations.bin';

/** `dir` is an issuer's folder, or a copy of its public one. */
export function publicFolderOf(dir: string): string {
  return existsSync(join(dir, KEY_FILE)) ? dir : join(dir, PUBLIC_FOLDER);
}

export async function readPublicFiles(
  dir: string,
): Promise<{ key: core.IssuerKey; list: core.RevocationList }> {
  const folder = publicFolderOf(dir);
  if (!existsSync(join(folder, KEY_FILE))) {
    throw new Refusal('not_found', `${dir} holds no issuer: there is no ${join(folder, KEY_FILE)}`);
  }
  const key = new core.IssuerKey(await readInputFile(join(folder, KEY_FILE), 2 ** 20));
  const signed = await readInputFile(join(folder, LIST_FILE), MAX_LIST_BYTES);
  return { key, list: new core.RevocationList(key, signed) };
}

/** The key comes last, so a folder that has it is whole. */
export async function writePublicFiles(
  folder: string,
  key: Uint8Array,
  list: Uint8Array,
): Promise<void> {
  await mkdir(folder, { recursive: true }).catch((error: NodeJS.ErrnoException) => {
    throw new Refusal('forbidden', `cannot make the folder ${folder} (${error.code})`);
  });
  await writeOutputFile(join(folder, LIST_FILE), list, 0o644);
  await writeOutputFile(join(folder, KEY_FILE), key, 0o644);
}
