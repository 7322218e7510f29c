// `trustee status`, `log` and `audit`. None needs the passphrase, and all run beside `trustee run`.
import type { Command } from 'commander';
import * as core from '#core/node.js';
import { readInputFile, writeOutputFile } from '../../host/files.ts';
import { jsonOption } from '../../host/options.ts';
import { printJson } from '../../host/process.ts';
import { Refusal } from '../../protocol/errors.ts';
import type { Trustee } from '../../protocol/manifest.ts';
import { encodeJson, parseJson } from '../../protocol/parse.ts';
import { dateOf } from '../../protocol/time.ts';
import { fingerprint, KEY_DAYS } from '../../protocol/trustee-charter.ts';
import { describePolicy, findMembership } from '../folder.ts';
import { readIdentity } from '../keys.ts';
import { checkLog, checkSpentSet, exportLog, type LogEntry, LogFile } from '../log.ts';
import { cutoffOf, openStore, outputPath } from '../session.ts';
import type { Store } from '../store.ts';
import { folderCommand } from './options.ts';

const MAX_LOG_BYTES = 256 * 2 ** 20;

interface Options {
  dir: string;
  json?: true;
}

async function inspect<T>(dir: string, read: (store: Store, self: Trustee) => T): Promise<T> {
  const store = openStore(dir);
  try {
    const self = await readIdentity(dir);
    return store.atomically(() => read(store, self));
  } finally {
    store.close();
  }
}

export function statusCommand(): Command {
  return folderCommand('status', 'show the network, the policy and the keys held')
    .addOption(jsonOption())
    .action(async ({ dir, json }: Options) => {
      const status = await inspect(dir, (store, self) => {
        const membership = findMembership(store);
        const cutoff = cutoffOf(store);
        return {
          ...self,
          network: membership && {
            name: membership.charter.name,
            server: membership.server,
            fingerprint: fingerprint(core, membership.charter),
            policy: membership.policy,
          },
          cutoff: cutoff === null ? null : dateOf(cutoff),
          epochs: store.epochs().map(({ firstDay, lastDay, manifest }) => ({
            from: dateOf(firstDay),
            to: dateOf(lastDay),
            manifest,
            keptUntil: dateOf(lastDay + (manifest ? KEY_DAYS : 0)),
          })),
        };
      });
      if (json) return printJson(status);
      const { name, key, network, cutoff, epochs } = status;
      console.log(`Trustee      ${name}\nKey          ${key}`);
      if (!network) return console.log('Network      none yet; use `trustee join`');
      console.log(`Network      ${network.name}, by ${network.server ?? 'files'}`);
      console.log(`Fingerprint  ${network.fingerprint}`);
      console.log(`Policy       ${describePolicy(network.policy)}`);
      if (cutoff) console.log(`Restored     refuses ballots dated up to ${cutoff}`);
      for (const { from, to, manifest, keptUntil } of epochs) {
        const state = manifest ? 'signed' : 'not signed';
        console.log(`Epoch        ${from} to ${to}, ${state}, keys kept until ${keptUntil}`);
      }
    });
}

function logLine({ number, time, event, subject, detail, code }: LogEntry): string {
  const when = new Date(time).toISOString().slice(0, 16).replace('T', ' ');
  const what = `${event.padEnd(8)}  ${subject.slice(0, 12)}  ${detail.replace(/\p{C}/gu, ' ')}`;
  return `${String(number).padStart(5)}  ${when}  ${what}${code ? ` [${code}]` : ''}`;
}

export function logCommand(): Command {
  return folderCommand('log', 'list what was signed, opened and refused, and why')
    .option('--out <file>', 'write the signed log, for anyone to check with `trustee audit`')
    .addOption(jsonOption())
    .action(async ({ dir, json, out }: Options & { out?: string }) => {
      const log = await inspect(dir, exportLog);
      const { entries } = checkLog(log);
      if (out) await writeOutputFile(outputPath(dir, out), encodeJson(log));
      if (json) printJson(entries);
      else if (out) console.log(`Wrote ${entries.length} entries to ${out}.`);
      else for (const entry of entries) console.log(logLine(entry));
    });
}

export function auditCommand(): Command {
  return folderCommand('audit', "check a log's signatures and order, and this folder's spent set")
    .argument('[file]', "a log from `trustee log --out`; by default, this folder's")
    .option('--key <hex>', 'the public key that must have signed it')
    .addOption(jsonOption())
    .action(async (file: string | undefined, { dir, json, key }: Options & { key?: string }) => {
      const log = file
        ? parseJson(LogFile, await readInputFile(file, MAX_LOG_BYTES), file)
        : await inspect(dir, (store, self) => {
            const own = exportLog(store, self);
            checkSpentSet(store, checkLog(own).entries);
            return own;
          });
      if (key !== undefined && key.toLowerCase() !== log.trustee.key) {
        throw new Refusal('bad_signature', `this log is signed by another key, ${log.trustee.key}`);
      }
      const { entries, head } = checkLog(log);
      const count = (event: string): number => entries.filter((e) => e.event === event).length;
      const summary = {
        trustee: log.trustee,
        entries: entries.length,
        head,
        opened: count('opened'),
        ballots: entries.reduce((total, { ballots = 0 }) => total + ballots, 0),
        refused: count('refused'),
        restores: count('restored'),
        spentSetChecked: !file,
      };
      if (json) return printJson(summary);
      console.log(`All ${entries.length} entries are in order and signed by ${log.trustee.key}.`);
      if (!file) console.log('The spent set matches the log.');
      console.log(`Batches opened: ${summary.opened}, with ${summary.ballots} ballots.`);
      console.log(`Refusals: ${summary.refused}. Restores: ${summary.restores}.`);
      console.log(`Last entry: ${head}. Only a copy of this hash shows a log cut short.`);
    });
}
