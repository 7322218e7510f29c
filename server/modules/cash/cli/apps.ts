// Runs a wallet or a till from a folder, and carries its bills and payments in files.
import * as core from '#core/cash.js';
import type { CashDeps } from '../../../../apps/cash/holder.ts';
import { processClock } from '../../../../host/clock.ts';
import { readInputFile, writeOutputFile } from '../../../../host/files.ts';
import { printJson } from '../../../../host/process.ts';
import { encodingOf } from '../../../../host/table-text.ts';
import { MAX_TEXT_LENGTH } from '../../../../protocol/cash/armor.ts';
import { folderShelf } from '../../cli/folder-shelf.ts';
import type { AppOptions } from './options.ts';

export function folderDeps(dir: string): CashDeps {
  return { core, shelf: folderShelf(dir), fetch, now: processClock };
}

/** Some shells and editors save text as UTF-16. */
export async function readText(path: string, maxBytes: number): Promise<string> {
  const bytes = await readInputFile(path, maxBytes);
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

/** A bill or a payment: the argument itself, or the file that it names. */
export async function readArmored(source: string): Promise<string> {
  return /^\s*blindtab-\w+:/.test(source) ? source : readText(source, 2 * MAX_TEXT_LENGTH);
}

/** Standard output holds only the text, so that it can be piped. */
export async function handOver(
  { out, json }: AppOptions,
  text: string,
  value: object,
  note: string,
): Promise<void> {
  if (out) await writeOutputFile(out, `${text}\n`);
  if (json) return printJson(value);
  if (!out) console.log(text);
  console.error(note);
}
