// The key that signs a module's directory. No server reads it, so it can be kept off the machine.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Option } from 'commander';
import { z } from 'zod';
import { newSigningKey, sha256 } from '#core/node.js';
import { readInputFile, writeOutputFile } from '../../../host/files.ts';
import { fromHex, Hash, hex, toHex } from '../../../protocol/bytes.ts';
import { Refusal } from '../../../protocol/errors.ts';
import type { ModuleName } from '../../../protocol/modules.ts';
import { encodeJson, parseJson } from '../../../protocol/parse.ts';
import { documentId } from '../../../protocol/signed.ts';
import { keyLinks } from '../../store/module-keys.ts';
import type { Store } from '../../store/open.ts';

const RootKeyFile = z.object({
  version: z.literal(1),
  kind: z.literal('blindtab root key'),
  secret: hex(32),
  /** The id of the last link that this key signed. */
  head: Hash.optional(),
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

async function readKeyFile(path: string): Promise<z.infer<typeof RootKeyFile>> {
  return parseJson(RootKeyFile, await readInputFile(path, 4096), path, 'bad_config');
}

export async function readRootKey(module: ModuleName, where: RootKeyOptions): Promise<Uint8Array> {
  return fromHex((await readKeyFile(rootKeyPath(module, where))).secret);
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

/**
 * Lends the root key to `sign`, unless the store lacks a link that the key has signed. That happens
 * after restoring an old backup, and a new link there would fork the chain and stop apps for good.
 */
export async function signWithRoot<T>(
  { store }: { store: Store },
  module: ModuleName,
  where: RootKeyOptions,
  sign: (secret: Uint8Array) => Promise<T>,
): Promise<T> {
  const path = rootKeyPath(module, where);
  const file = await readKeyFile(path);
  const linkIds = async (): Promise<string[]> =>
    (await keyLinks(store, module)).map(({ body }) => documentId({ sha256 }, body));
  if (file.head && !(await linkIds()).includes(file.head)) {
    throw new Refusal(
      'conflict',
      `this store lacks the last keys that ${path} signed, so signing more would fork the directory; use that key's own network, or restore a backup made after it last signed`,
    );
  }
  // A file that cannot be written must fail before anything is signed.
  await writeOutputFile(path, encodeJson(file));
  const result = await sign(fromHex(file.secret));
  await writeOutputFile(path, encodeJson({ ...file, head: (await linkIds()).at(-1) }));
  return result;
}
