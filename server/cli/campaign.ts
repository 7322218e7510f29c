import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { printJson } from '../../host/process.ts';
import { printable } from '../../host/terminal.ts';
import { type Cells, DateOrder, describeFinding, FIELDS } from '../../protocol/campaign-file.ts';
import { asRefusal, Refusal } from '../../protocol/errors.ts';
import { UNIT } from '../../protocol/money.ts';
import { applyPlan } from '../campaigns/apply.ts';
import { adCells } from '../campaigns/cells.ts';
import { type Checked, checkCampaignFile } from '../campaigns/import.ts';
import { changesOf, summarize } from '../campaigns/summary.ts';
import { configPath } from '../config.ts';
import type { Context } from '../context.ts';
import { COMMAND_LINE } from '../store/audit.ts';
import { dirOption, jsonOption, withNetwork } from './options.ts';

interface FileOptions {
  dir: string;
  json?: boolean;
  advertiser?: string;
  dates?: DateOrder;
  default?: Cells;
}

export function campaignCommand(): Command {
  return new Command('campaign')
    .description('check and import campaign files')
    .addCommand(
      fileCommand('check', 'show what a file would change, and all that is wrong with it').action(
        async (path: string, options: FileOptions) => {
          const checked = existsSync(configPath(options.dir))
            ? await withNetwork(options.dir, (context) => check(context, path, options))
            : await check(null, path, options);
          print(path, checked, options);
          if (!options.json) console.log(`The file is good: ${summarize(checked.plan, 'would')}`);
        },
      ),
    )
    .addCommand(
      fileCommand('import', 'import a file, whole or not at all')
        .option('--approve', 'approve its new and changed creatives too')
        .action((path: string, options: FileOptions & { approve?: boolean }) =>
          withNetwork(options.dir, async (context) => {
            const checked = await check(context, path, options);
            const { book, plan, errors } = checked;
            const approve = options.approve ?? false;
            if (errors.length === 0) {
              await applyPlan(context, plan, {
                book,
                approve,
                actor: COMMAND_LINE,
                source: basename(path),
              });
            }
            print(path, checked, options);
            if (options.json) return;
            console.log(`Imported: ${summarize(plan, 'did')}`);
            if (!approve && plan.ads.some(({ after }) => after.review === 'pending')) {
              console.log('Ads show once approved: see `blindtab review list`.');
            }
          }),
        ),
    );
}

function fileCommand(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .argument('<file>', 'CSV, TSV or xlsx: ours, Google Ads Editor, Microsoft bulk or EthicalAds')
    .addOption(dirOption())
    .option('--advertiser <name>', "whose ads these are (default: each row's advertiser)")
    .addOption(new Option('--dates <order>', 'how to read 01/02/2030').choices(DateOrder.options))
    .option('--default <column=value>', 'a value for blank cells; may repeat', addDefault)
    .addOption(jsonOption());
}

function addDefault(text: string, defaults: Cells = {}): Cells {
  const field = FIELDS.find((name) => text.startsWith(`${name}=`));
  if (!field) throw new InvalidArgumentError('It needs a column and a value, such as cpm=2.50.');
  return { ...defaults, [field]: text.slice(field.length + 1) };
}

async function check(
  context: Context | null,
  path: string,
  options: FileOptions,
): Promise<Checked> {
  try {
    return await checkCampaignFile(context, path, { ...options, defaults: options.default });
  } catch (error) {
    const message = asRefusal(error)?.message;
    if (message && options.json) {
      printJson({
        ads: [],
        errors: [{ row: null, column: null, value: null, message }],
        warnings: [],
      });
    }
    throw error;
  }
}

/** Refuses after printing, if the file has errors. */
function print(
  path: string,
  { format, plan, errors, warnings }: Checked,
  { json }: FileOptions,
): void {
  if (json) {
    const ads = plan.ads.map(({ row, campaign: { after: campaign }, after }) => {
      const { price, text } = after.content;
      const cells = Object.entries(adCells(after)).map(([field, cell]) => [field, cell || null]);
      const units = (micros: number | null): number | null => micros && micros / UNIT;
      return {
        row,
        campaign: campaign.name,
        ...Object.fromEntries(cells),
        description: text.description,
        cpm: price?.basis === 'cpm' ? units(price.micros) : null,
        cpc: price?.basis === 'cpc' ? units(price.micros) : null,
        budget: units(campaign.budget),
        daily_budget: units(campaign.daily_budget),
      };
    });
    printJson({ format, ads, errors, warnings, changes: changesOf(plan) });
  } else {
    for (const warning of warnings)
      console.error(printable(`warning: ${describeFinding(path, warning)}`));
    for (const error of errors) console.error(printable(`error: ${describeFinding(path, error)}`));
    const updates =
      errors.length > 0 ? [] : changesOf(plan).filter(({ action }) => action === 'update');
    for (const { campaign, headline, fields } of updates) {
      for (const { field, from, to } of fields) {
        const subject = [campaign, headline].filter(Boolean).join(' / ');
        console.log(printable(`${subject}: ${field} "${from}" → "${to}"`));
      }
    }
  }
  if (errors.length > 0) {
    const count = errors.length === 1 ? 'an error' : `${errors.length} errors`;
    throw new Refusal('bad_campaign_file', `${path} has ${count}; nothing was changed`);
  }
}
