// What the commands share: the scope of an attestation, its file, and a car's folder.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import * as core from '#core/attest.js';
import { CAR_DOCUMENT, type Car, openCar } from '../../../../apps/attest/car.ts';
import { readInputFile } from '../../../../host/files.ts';
import { printJson } from '../../../../host/process.ts';
import { ATTESTATION_BYTES } from '../../../../protocol/attest/messages.ts';
import { fromHex } from '../../../../protocol/bytes.ts';
import { asRefusal, Refusal } from '../../../../protocol/errors.ts';
import { folderShelf } from '../../cli/folder-shelf.ts';

export interface Output {
  json?: boolean;
}

export interface Scope {
  service?: string;
  epoch?: number;
  nonce?: string;
}

export function report({ json }: Output, value: object, text: string): void {
  if (json) printJson(value);
  else console.log(text);
}

export function epochBasenameOf({ service, epoch }: Scope, command: Command): Uint8Array {
  if (service === undefined || epoch === undefined)
    command.error('error: this needs --service and --epoch');
  return core.epochBasename(service, epoch);
}

export function nonceOf({ nonce = '' }: Scope): Uint8Array {
  return fromHex(nonce);
}

/** Gives `use` the bytes of an attestation, and names the file in any refusal of them. */
export async function withAttestation<T>(
  path: string,
  use: (bytes: Uint8Array) => T | Promise<T>,
): Promise<T> {
  const bytes = await readInputFile(path, 2 * ATTESTATION_BYTES);
  try {
    return await use(bytes);
  } catch (error) {
    const refusal = asRefusal(error);
    throw refusal ? new Refusal(refusal.code, `${path}: ${refusal.message}`) : error;
  }
}

export function carIn(dir: string): Car {
  return openCar({ core, shelf: folderShelf(dir) });
}

export function existingCarIn(dir: string): Car {
  if (existsSync(join(dir, `${CAR_DOCUMENT}.json`))) return carIn(dir);
  throw new Refusal('not_found', `${dir} holds no car; make one with \`blindtab attest join\``);
}
