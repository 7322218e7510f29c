// Every secret of a trustee, in one file that only its owner can read and a passphrase may seal.
// Seeds are kept out of the database so that erasing one rewrites the only file that held it.
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import * as core from '#core/node.js';
import { readInputFile, writeOutputFile } from '../host/files.ts';
import { fromHex, Hash, hex } from '../protocol/bytes.ts';
import { Refusal } from '../protocol/errors.ts';
import { Trustee } from '../protocol/manifest.ts';
import { encodeJson, parse, parseJson } from '../protocol/parse.ts';
import { Serial } from '../protocol/trustee-batch.ts';

export const Secrets = z.object({
  signing: hex(32),
  /** By plan id. */
  epochSeeds: z.record(Hash, hex(32)),
  /** By serial. These are never backed up. */
  noiseSeeds: z.record(Serial, hex(32)),
});
export type Secrets = z.infer<typeof Secrets>;

/** A key file or a backup: whose it is, in the clear, and its contents. */
const Envelope = z.object({
  version: z.literal(1),
  trustee: Trustee,
  sealed: z.string().optional(),
  plain: z.unknown().optional(),
});

/** Called only if a file turns out to be sealed. */
export type AskPassphrase = () => Promise<string>;

export interface Unsealed<T> {
  trustee: Trustee;
  contents: T;
  passphrase: string | null;
}

const MAX_ENVELOPE_BYTES = 500 * 2 ** 20;

/** Leaves the old file in place rather than write one that is too large to read back. */
export async function writeEnvelope(
  path: string,
  { trustee, contents, passphrase }: Unsealed<unknown>,
  maxBytes = MAX_ENVELOPE_BYTES,
): Promise<void> {
  const envelope: z.infer<typeof Envelope> = { version: 1, trustee };
  if (passphrase === null) {
    envelope.plain = contents;
  } else {
    const sealed = await core.encryptSecret(passphrase, encodeJson(contents));
    envelope.sealed = Buffer.from(sealed).toString('base64');
  }
  const bytes = encodeJson(envelope);
  if (bytes.length > maxBytes) {
    const detail = `${path} would have ${bytes.length} bytes, and only ${maxBytes} can be read back`;
    throw new Refusal('too_large', `${detail}; it is unchanged`);
  }
  await writeOutputFile(path, bytes);
}

async function loadEnvelope(path: string): Promise<z.infer<typeof Envelope>> {
  return parseJson(Envelope, await readInputFile(path, MAX_ENVELOPE_BYTES), path, 'bad_config');
}

export async function readEnvelope<T>(
  path: string,
  schema: z.ZodType<T>,
  ask?: AskPassphrase,
): Promise<Unsealed<T>> {
  const { trustee, sealed, plain } = await loadEnvelope(path);
  if (sealed === undefined) {
    return { trustee, contents: parse(schema, plain, path, 'bad_config'), passphrase: null };
  }
  if (!ask) throw new Refusal('bad_passphrase', `${path} needs its passphrase`);
  const passphrase = await ask();
  const json = await core.decryptSecret(passphrase, Buffer.from(sealed, 'base64'));
  return { trustee, contents: parseJson(schema, json, path, 'bad_config'), passphrase };
}

export function keysPath(dir: string): string {
  return join(dir, 'trustee-keys.json');
}

/** Needs no passphrase. */
export async function readIdentity(dir: string): Promise<Trustee> {
  return (await loadEnvelope(keysPath(dir))).trustee;
}

export async function readKeys(dir: string, ask?: AskPassphrase): Promise<Unsealed<Secrets>> {
  const path = keysPath(dir);
  if (process.platform !== 'win32' && (await stat(path)).mode & 0o077) {
    throw new Refusal('bad_config', `other users have access to ${path}; run chmod 600 on it`);
  }
  return readEnvelope(path, Secrets, ask);
}

/** A crash while saving leaves a copy of the key file, whose seeds would never be erased. */
export async function removeDrafts(dir: string): Promise<void> {
  for (const name of await readdir(dir)) {
    const path = join(dir, name);
    if (path.startsWith(`${keysPath(dir)}.`) && path.endsWith('.tmp')) await rm(path);
  }
}

export function seedOf(seeds: Record<string, string>, name: string): Uint8Array {
  const seed = seeds[name];
  if (!seed) throw new Refusal('bad_config', `the key file lacks the seed of ${name}`);
  return fromHex(seed);
}
