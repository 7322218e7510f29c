// Epochs and batches as the operator sees them, and the work of trustees that use files.
import { Command } from 'commander';
import { readInputFile, writeOutputFile } from '../../host/files.ts';
import { MAX_PARCEL_BYTES } from '../../protocol/trustee-parcel.ts';
import { closeBatches } from '../ballots/closing.ts';
import type { Context } from '../context.ts';
import { epochsJob } from '../epochs/job.ts';
import { listAds } from '../store/ads.ts';
import { findAdvertiser } from '../store/advertisers.ts';
import { retrySetbacksNow } from '../store/trustees.ts';
import { takeAnswers } from '../tally/answers.ts';
import { auditBundle } from '../tally/bundle.ts';
import { spoiltJob, tallyJob } from '../tally/job.ts';
import { awaited } from '../tally/status.ts';
import { activeTrustees, packWork } from '../tally/work.ts';
import { awaitedLines, showStatus } from './epoch-status.ts';
import { type Shared, show, subcommand, withNetwork } from './options.ts';
import { findTrustee } from './roster.ts';

/** Safe beside a running server, and needs none. */
async function advance(context: Context): Promise<void> {
  await epochsJob.run(context);
  await tallyJob.run(context);
}

async function adsOf({ store }: Context, nameOrId: string): Promise<string[]> {
  const { id } = await findAdvertiser(store, nameOrId);
  return (await listAds(store)).filter(({ advertiser }) => advertiser === id).map((ad) => ad.id);
}

export function epochCommand(): Command {
  const command = new Command('epoch').description('epochs, batches and what the trustees owe');

  subcommand(command, 'status', 'show ballots, batches, and what is awaited from whom')
    .option('--all', 'list every epoch, and every batch with its id')
    .action(({ dir, json, all }: Shared & { all?: true }) =>
      withNetwork(dir, (context) => showStatus(context, { json, all })),
    );

  subcommand(command, 'close', 'close every batch that has the minimum, and retry refusals').action(
    ({ dir, json }: Shared) =>
      withNetwork(dir, async (context) => {
        await spoiltJob.run(context);
        const closed = await closeBatches(context, { eager: true });
        await retrySetbacksNow(context.store);
        await advance(context);
        const waiting = await awaited(context);
        show(json, { closed, awaited: waiting }, [
          `Batches closed: ${closed}. Smaller ones and later ballots carry over.`,
          ...awaitedLines(waiting),
        ]);
      }),
  );

  subcommand(command, 'export <trustee> <file>', "write a trustee's work to a file").action(
    (which: string, path: string, { dir, json }: Shared) =>
      withNetwork(dir, async (context) => {
        await advance(context);
        const trustee = findTrustee(await activeTrustees(context), which);
        const { parcel, tasks } = await packWork(context, trustee, null);
        await writeOutputFile(path, parcel);
        show(json, { tasks: tasks.length, bytes: parcel.length }, [
          `Wrote ${path} for ${trustee.name}, who runs \`blindtab trustee answer\` on it.`,
          `Tasks: ${tasks.length}.`,
        ]);
      }),
  );

  subcommand(command, 'import <file>', "take a trustee's answers from a file").action(
    (path: string, { dir, json }: Shared) =>
      withNetwork(dir, async (context) => {
        const parcel = await readInputFile(path, MAX_PARCEL_BYTES);
        const { trustee, taken, problems } = await takeAnswers(context, parcel);
        await advance(context);
        const waiting = await awaited(context);
        show(json, { trustee, taken, problems, awaited: waiting }, [
          `Answers taken from ${trustee.name}: ${taken}.`,
          ...problems.map(({ code, detail }) => `${detail} [${code}]`),
          ...awaitedLines(waiting),
        ]);
        if (problems.length > 0) process.exitCode = 1;
      }),
  );

  subcommand(command, 'bundle <batch> <file>', "write a final batch's bundle, for `verify`")
    .option('--advertiser <name>', "leave out all but this advertiser's totals")
    .action((batch: string, path: string, options: Shared & { advertiser?: string }) =>
      withNetwork(options.dir, async (context) => {
        const { advertiser, json } = options;
        const ads = advertiser === undefined ? null : await adsOf(context, advertiser);
        const bundle = await auditBundle(context, batch, ads);
        await writeOutputFile(path, `${JSON.stringify(bundle, null, 1)}\n`);
        show(json, { file: path }, [
          `Wrote ${path}. Anyone can check it with \`blindtab verify\`.`,
        ]);
      }),
    );
  return command;
}
