// `trustee run` and `trustee answer`: the same work, over HTTP or from a file.
import { type Command, Option } from 'commander';
import { readInputFile, writeOutputFile } from '../../host/files.ts';
import { createLogger } from '../../host/log.ts';
import { wholeNumber } from '../../host/options.ts';
import { untilStopped } from '../../host/process.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { MAX_PARCEL_BYTES } from '../../protocol/trustee-parcel.ts';
import type { Answer } from '../../protocol/trustee-work.ts';
import { answerWork } from '../answer.ts';
import { backupKeeper } from '../backup.ts';
import { eraseExpired } from '../epochs.ts';
import { type PollOptions, pollOnce, pollUntilStopped } from '../poll.ts';
import { outputPath, withSession } from '../session.ts';
import { type FolderOptions, keyCommand, unlocking } from './options.ts';

function backupOption(): Option {
  return new Option('--backup <file>', 'keep this backup up to date as keys are made and erased');
}

function describe(answer: Answer): string {
  const subject = answer.subject.slice(0, 12);
  switch (answer.kind) {
    case 'key_share':
      return `made a key share for the plan ${subject}`;
    case 'manifest':
      return `signed the manifest of the plan ${subject}`;
    case 'noise':
      return `supplied ${answer.ballots.length} noise ballots and withdrew ${answer.withdrawn.length}`;
    case 'audit':
      return `revealed the unused noise ballot ${subject}`;
    case 'batch':
      return `gave a share of the batch ${subject}`;
    case 'refusal':
      return `refused ${subject}: ${answer.detail} [${answer.code}]`;
  }
}

interface RunOptions extends FolderOptions {
  pollMs: number;
  once?: true;
  backup?: string;
}

export function runCommand(): Command {
  return keyCommand('run', 'poll the server for work until stopped')
    .option('--poll-ms <time>', 'the pause between polls', wholeNumber(10, DAY_MS), 60_000)
    .option('--once', 'do what is waiting, then exit')
    .addOption(backupOption())
    .action((options: RunOptions) =>
      withSession(options.dir, unlocking(options), async (session) => {
        const log = createLogger('trustee');
        const keepBackup = backupKeeper(session, options.backup);
        const polling: PollOptions = {
          async tidy() {
            await eraseExpired(session);
            await keepBackup();
          },
          report: (answer) => log[answer.kind === 'refusal' ? 'warn' : 'info'](describe(answer)),
        };
        if (options.once) return pollOnce(session, polling);
        const stop = new AbortController();
        void untilStopped().then(() => stop.abort());
        await pollUntilStopped(session, { ...polling, signal: stop.signal }, options.pollMs, log);
      }),
    );
}

export function answerCommand(): Command {
  return keyCommand('answer', 'do the work in a file from `blindtab epoch export`')
    .argument('<file>', 'the work')
    .requiredOption('--out <file>', 'where to write the answers')
    .addOption(backupOption())
    .action((file: string, options: FolderOptions & { out: string; backup?: string }) =>
      withSession(options.dir, unlocking(options), async (session) => {
        const reply = await answerWork(session, await readInputFile(file, MAX_PARCEL_BYTES), null);
        await eraseExpired(session);
        await backupKeeper(session, options.backup)();
        await writeOutputFile(outputPath(options.dir, options.out), reply.parcel);
        for (const answer of reply.answers) console.log(`  ${describe(answer)}`);
        console.log(`Wrote ${options.out}. The operator reads it with \`blindtab epoch import\`.`);
      }),
    );
}
