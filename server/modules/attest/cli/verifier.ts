// The commands of a verifier. They read an issuer's public files, and never its store or keys.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import * as core from '#core/attest.js';
import { issuerStatus } from '../../../../apps/attest/issuer.ts';
import { checkIssuer, checkSerial, followIssuer } from '../../../../protocol/attest/follow.ts';
import { fromHex, toHex } from '../../../../protocol/bytes.ts';
import { remote } from '../../../../protocol/remote.ts';
import { KEY_FILE, publicFolderOf, readPublicFiles, writePublicFiles } from '../public-layout.ts';
import {
  epochBasenameOf,
  nonceOf,
  type Output,
  report,
  type Scope,
  withAttestation,
} from './scope.ts';

type Options = Output & Scope & { issuer: string; oneOff?: string };

/** Makes a function from an attestation's file to its pseudonym. */
async function checker(
  options: Options,
  command: Command,
): Promise<(file: string) => Promise<Uint8Array>> {
  const basename = options.oneOff ? fromHex(options.oneOff) : epochBasenameOf(options, command);
  const { key, list } = await readPublicFiles(options.issuer);
  const verifier = new core.Verifier(key, list, basename);
  return (file) => withAttestation(file, (bytes) => verifier.verify(bytes, nonceOf(options)));
}

export async function verify(file: string, options: Options, command: Command): Promise<void> {
  await (await checker(options, command))(file);
  report(options, { valid: true }, `${file} is valid and not revoked.`);
}

export async function link(
  [first, second]: [string, string],
  options: Options,
  command: Command,
): Promise<void> {
  const check = await checker(options, command);
  const linked = core.linked(await check(first), await check(second));
  report(
    options,
    { linked },
    linked ? 'They are from the same vehicle.' : 'They are from different vehicles.',
  );
}

/** The copy pins its first issuer, and never goes back to an older list. */
export async function fetchPublicFiles(
  options: Output & { issuer: string; server: string; id?: string },
): Promise<void> {
  const [server, folder] = [remote(fetch, options.server), publicFolderOf(options.issuer)];
  const held = existsSync(join(folder, KEY_FILE)) ? await readPublicFiles(folder) : null;
  const id = held ? toHex(held.key.id()) : (options.id ?? (await issuerStatus(server)).issuer);
  checkIssuer(id, options.id ?? id);
  const { list, keyBytes, listBytes } = await followIssuer(core, server, id)();
  checkSerial(list.serial(), held?.list.serial() ?? 0);
  await writePublicFiles(folder, keyBytes, listBytes);
  const fetched = { issuer: id, serial: list.serial(), entries: list.entries() };
  report(options, fetched, `${folder} holds issuer ${id} and its list ${fetched.serial}.`);
}
