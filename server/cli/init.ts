import { Command, Option } from 'commander';
import { LARGEST_BATCH, Layout, Profile, SIGMAS } from '../../protocol/manifest.ts';
import { type Config, configPath, readConfig } from '../config.ts';
import { createNetworkFolder } from '../context.ts';
import { keysPath } from '../keys.ts';
import { dirOption, wholeNumber } from './options.ts';

interface InitOptions {
  dir: string;
  name: string;
  url?: string;
  port?: number;
  profile: Profile;
  layout: Layout;
  minBatch?: number;
  audience: number;
}

export function initCommand(): Command {
  return new Command('init')
    .description("make a new network's folder: its settings and the operator's keys")
    .addOption(dirOption())
    .option('--name <text>', 'what people see the network called', 'Blindtab')
    .option('--url <origin>', 'where devices will reach the server')
    .option('--port <n>', 'the loopback port to listen on', wholeNumber(1, 65_535))
    .addOption(
      new Option('--profile <name>', 'the privacy profile')
        .choices(Profile.options)
        .default('noised'),
    )
    .addOption(
      new Option('--layout <name>', 'the ballot layout').choices(Layout.options).default('full'),
    )
    .option(
      '--min-batch <n>',
      'the fewest ballots that are opened together',
      wholeNumber(1, LARGEST_BATCH.wide),
    )
    .option(
      '--audience <n>',
      'people a day, to estimate the error of reports',
      wholeNumber(1, 1e10),
      10_000,
    )
    .action(async ({ dir, name, url, port, profile, layout, minBatch, audience }: InitOptions) => {
      await createNetworkFolder(dir, {
        version: 1,
        name,
        publicUrl: url,
        listen: { port },
        privacy: { profile, layout, minBatch },
      });
      console.log(`Made ${name}. Its settings are in ${configPath(dir)}.`);
      console.log(`Back up ${keysPath(dir)}, and show it to nobody.\n`);
      console.log(describeAccuracy(await readConfig(dir), audience));
      console.log(
        '\nNext: list your trustees with `blindtab roster add`, import campaigns, and run `blindtab serve`.',
      );
    });
}

/** Each batch gets one noise ballot from each trustee, so the error grows with the root of both. */
function describeAccuracy({ privacy }: Config, audience: number): string {
  const days = Math.ceil(privacy.minBatch / audience);
  const period = days === 1 ? 'day' : `${days} days`;
  const lead = `With ${audience.toLocaleString('en')} people a day in one bucket, totals open every ${period}`;
  if (privacy.profile === 'exact') return `${lead}, and are exact.`;

  const batches = Math.ceil(audience / LARGEST_BATCH[privacy.layout]);
  const error = (sigma: number): number => Math.round(sigma * Math.sqrt(2 * batches));
  const { viewSigma, flagSigma } = SIGMAS.noised;
  return `${lead}.\nWith two trustees, each ad's figure is then off by about ±${error(viewSigma)} views and ±${error(flagSigma)} clicks (one standard error).`;
}
