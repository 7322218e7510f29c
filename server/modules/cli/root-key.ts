// The key that signs a module's directory. No server reads it, so it can be kept off the machine.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Option } from 'commander';
import { z } from 'zod';
import { newSigningKey } from '#core/node.js';
import { readInputFile, writeOutputFile } from '../../../host/files.ts';
import { fromHex, hex, toHex } from '../../../protocol/bytes.ts';
import type { ModuleName } from '../../../protocol/modules.ts';
import { encodeJson, parseJson } from '../../../protocol/parse.ts';

const RootKeyFile = z.object({
  version: z.literal(1),
  kind: z.literal('blindtab root key'),
  secret: hex(32),
});

export interface RootKeyOptions {
  dir: string;
  rootKey?: string | undefined;
}

export function rootKeyOption(module: ModuleName): Option {
  return new Option('--root-key <file>', `by default ${module}-root.key in the network's folder`);
}

export function rootKeyPath(module: ModuleName, { dir, rootKey }: RootKeyOptions): string {
  return rootKey ?? join(dir, `${module}-root.key`);
}

export async function readRootKey(module: ModuleName, where: RootKeyOptions): Promise<Uint8Array> {
  const path = rootKeyPath(module, where);
  return fromHex(
    parseJson(RootKeyFile, await readInputFile(path, 4096), path, 'bad_config').secret,
  );
}

/** Makes the file if there is none. It never replaces one. */
export async function ensureRootKey(
  module: ModuleName,
  where: RootKeyOptions,
): Promise<Uint8Array> {
  const path = rootKeyPath(module, where);
  if (!existsSync(path)) {
    const file = { version: 1, kind: 'blindtab root key', secret: toHex(newSigningKey()) };
    await writeOutputFile(path, encodeJson(file));
  }
  return readRootKey(module, where);
}
