// The operator's secrets, in `keys.json` beside the settings. None of them opens a ballot.
import { join } from 'node:path';
import { z } from 'zod';
import * as core from '#core/node.js';
import { readInputFile, writePrivateFile } from '../host/files.ts';
import { fromHex, hex, toHex } from '../protocol/bytes.ts';
import { encodeJson, parseJson } from '../protocol/parse.ts';

const KeyFile = z.object({
  version: z.literal(1),
  signing: hex(32),
  token: hex(32),
  admin: hex(32),
  wrapping: hex(32),
});

export interface OperatorKeys {
  /** Signs catalogs and receipts. */
  signing: Uint8Array;
  /** Issues and checks day tokens. */
  token: Uint8Array;
  /** The bearer credential of the admin routes. */
  admin: string;
  /** Encrypts the modules' secrets in the store. */
  wrapping: Uint8Array;
}

export function keysPath(dir: string): string {
  return join(dir, 'keys.json');
}

export async function createKeys(dir: string): Promise<void> {
  const keys: z.infer<typeof KeyFile> = {
    version: 1,
    signing: toHex(core.newSigningKey()),
    token: toHex(core.newTokenKey()),
    admin: toHex(crypto.getRandomValues(new Uint8Array(32))),
    wrapping: toHex(crypto.getRandomValues(new Uint8Array(32))),
  };
  await writePrivateFile(keysPath(dir), encodeJson(keys));
}

export async function readKeys(dir: string): Promise<OperatorKeys> {
  const path = keysPath(dir);
  const keys = parseJson(KeyFile, await readInputFile(path, 4096), path, 'bad_config');
  return {
    signing: fromHex(keys.signing),
    token: fromHex(keys.token),
    admin: keys.admin,
    wrapping: fromHex(keys.wrapping),
  };
}
