import { Command } from 'commander';
import { printJson } from '../../host/process.ts';
import { MAX_EDITIONS } from '../../protocol/bucket.ts';
import { plural } from '../../protocol/plural.ts';
import { epochInForce, type Publication, publish } from '../catalog/publish.ts';
import { rollBack } from '../catalog/rollback.ts';
import { catalogChain } from '../store/catalogs.ts';
import { dirOption, jsonOption, wholeNumber, withNetwork } from './options.ts';

export function catalogCommand(): Command {
  const catalog = new Command('catalog').description('publish the ads that devices choose from');
  const edition = ['--edition <n>', 'which edition', wholeNumber(0, MAX_EDITIONS - 1), 0] as const;

  catalog
    .command('publish')
    .description('publish any change now, as a running server does by itself; ends a rollback')
    .option('--dry-run', 'say what would change, and change nothing')
    .addOption(dirOption())
    .addOption(jsonOption())
    .action(({ dir, dryRun, json }: { dir: string; dryRun?: boolean; json?: boolean }) =>
      withNetwork(dir, async (context) => {
        const editions = await publish(context, await epochInForce(context), {
          dryRun,
          release: true,
        });
        if (json) printJson({ editions });
        else for (const publication of editions) console.log(describe(publication, dryRun));
      }),
    );

  catalog
    .command('rollback')
    .description('go back to an earlier catalog, and hold it until `catalog publish`')
    .option('--steps <n>', 'how many publications to undo', wholeNumber(1, 1000), 1)
    .option(...edition)
    .addOption(dirOption())
    .action(({ dir, edition, steps }: { dir: string; edition: number; steps: number }) =>
      withNetwork(dir, async (context) => {
        const serial = await rollBack(context, await epochInForce(context), edition, steps);
        console.log(
          `The ads of catalog ${serial} are back, until \`catalog publish\` or the next epoch.`,
        );
      }),
    );

  catalog
    .command('log')
    .description("the end of an edition's chain, whose head devices show")
    .option(...edition)
    .addOption(dirOption())
    .addOption(jsonOption())
    .action(({ dir, edition, json }: { dir: string; edition: number; json?: boolean }) =>
      withNetwork(dir, async ({ store }) => {
        const catalogs = (await catalogChain(store, edition, 100)).map(
          ({ serial, published, file, held }) => ({
            serial,
            published: new Date(published).toISOString(),
            hash: file,
            held,
          }),
        );
        if (json) return printJson({ catalogs });
        for (const { serial, published, hash, held } of catalogs) {
          console.log(`${serial}  ${published}  ${hash}${held ? '  (rollback)' : ''}`);
        }
      }),
    );
  return catalog;
}

function describe(
  { edition, changes, ads, freeSlots, waitingForSlots }: Publication,
  dryRun = false,
): string {
  const kb = (bytes: number): string => `${Math.ceil(bytes / 1000).toLocaleString('en')} KB`;
  const lines = [`Edition ${edition}: ${plural(ads, 'ad')}, ${plural(freeSlots, 'free slot')}.`];
  if (waitingForSlots > 0)
    lines.push(`Without a slot until the next epoch: ${plural(waitingForSlots, 'ad')}.`);
  if (!changes) return [...lines, 'Nothing has changed.'].join('\n  ');

  const { started, stopped, edited, deviceBytes } = changes;
  lines.push(
    `${dryRun ? 'Would publish' : 'Published'}: ${started.length} start, ${stopped.length} stop, ${edited.length} change.`,
    `A device moves ${kb(deviceBytes.daily)} a day, and downloads up to ${kb(deviceBytes.once)} once.`,
  );
  return lines.join('\n  ');
}
