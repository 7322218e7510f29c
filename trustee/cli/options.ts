// Options and questions that the trustee's commands share.
import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { Command, Option } from 'commander';
import { readInputFile } from '../../host/files.ts';
import { Refusal } from '../../protocol/errors.ts';
import type { AskPassphrase } from '../keys.ts';

export interface FolderOptions {
  dir: string;
  passphraseFile?: string;
}

export function folderCommand(name: string, description: string): Command {
  const dir = new Option('--dir <path>', "the trustee's folder").env('BLINDTAB_TRUSTEE_DIR');
  return new Command(name).description(description).addOption(dir.default('.'));
}

/** A passphrase is never an argument, which other users of the machine could read. */
export function keyCommand(name: string, description: string): Command {
  const file = new Option('--passphrase-file <path>', 'read the passphrase from this file');
  return folderCommand(name, description).addOption(file.env('BLINDTAB_PASSPHRASE_FILE'));
}

/** Null if nobody is there to answer. */
export async function question(prompt: string, { hidden = false } = {}): Promise<string | null> {
  if (!process.stdin.isTTY) return null;
  const output = hidden ? new Writable({ write: (_text, _as, done) => done() }) : process.stderr;
  const lines = createInterface({ input: process.stdin, output, terminal: true, historySize: 0 });
  if (hidden) process.stderr.write(prompt);
  // Ctrl-C and Ctrl-D close the input with no answer and no new line.
  const answer = await new Promise<string | null>((resolve) => {
    lines.once('close', () => resolve(null)).question(prompt, resolve);
  });
  lines.close();
  if (hidden || answer === null) process.stderr.write('\n');
  return answer;
}

async function readPassphrase(file: string | undefined, prompt: string): Promise<string> {
  const text = file
    ? (await readInputFile(file, 1024)).toString().replace(/\r?\n$/, '')
    : await question(prompt, { hidden: true });
  if (text) return text;
  throw new Refusal(
    'bad_passphrase',
    'a passphrase is needed: type one, or name a file that holds it',
  );
}

export function unlocking({ passphraseFile }: FolderOptions): { ask: AskPassphrase } {
  return { ask: () => readPassphrase(passphraseFile, 'Passphrase: ') };
}

export async function newPassphrase(file: string | undefined): Promise<string> {
  const passphrase = await readPassphrase(file, 'New passphrase: ');
  if (file || passphrase === (await readPassphrase(file, 'Once more: '))) return passphrase;
  throw new Refusal('bad_passphrase', 'the two passphrases differ');
}
