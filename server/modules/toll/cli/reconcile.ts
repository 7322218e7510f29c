// `blindtab toll reconcile`.
import { Command, InvalidArgumentError, Option } from 'commander';
import { toCsv } from '../../../../host/csv.ts';
import { writeOutputFile } from '../../../../host/files.ts';
import { type TimeZone, timeZone } from '../../../../host/moments.ts';
import { printJson } from '../../../../host/process.ts';
import { printable, printTable } from '../../../../host/terminal.ts';
import { DateOrder } from '../../../../protocol/campaign-file.ts';
import { timeName } from '../../../../protocol/toll/terms.ts';
import { dirOption, jsonOption, type Shared } from '../../../cli/options.ts';
import type { Context } from '../../../context.ts';
import { listAccounts } from '../../../store/toll/accounts.ts';
import { listGantries } from '../../../store/toll/gantries.ts';
import { withModule } from '../../cli/switch.ts';
import { OUTCOMES, type Outcome } from '../reconcile/match.ts';
import type { Files } from '../reconcile/read.ts';
import type { Reconciled } from '../reconcile/reconcile.ts';
import type { RowError } from '../reconcile/sheet.ts';

const LINES_SHOWN = 20;
const COLUMNS = [
  'file',
  'row',
  'time',
  'gantry',
  'plate',
  'account',
  'outcome',
  'reason',
  'case',
  'action',
] as const;

interface Options extends Files, Shared {
  timeZone?: TimeZone;
  dateOrder?: DateOrder;
  cases: boolean;
  out?: string;
}

type Line = Record<(typeof COLUMNS)[number], string | number | null>;

interface Report {
  outcomes: Record<Outcome, number>;
  fined: number;
  opened: number;
  dismissed: number;
  /** The photos that were not simply paid. */
  photos: Line[];
  errors: RowError[];
}

function parseZone(name: string): TimeZone {
  try {
    return timeZone(name);
  } catch {
    throw new InvalidArgumentError('It needs a name such as America/New_York or UTC.');
  }
}

export function reconcileCommand(): Command {
  return new Command('reconcile')
    .description(
      'in the spot scheme, match photos to the frames heard, and fine cars that did not pay',
    )
    .addOption(dirOption())
    .requiredOption('--photos <files...>', 'tables of time, gantry, plate and confidence')
    .requiredOption('--heard <files...>', 'tables of time, gantry and frame')
    .option('--plates <files...>', 'tables of plate, account, from and to', [])
    .option('--time-zone <name>', 'of times that name none, such as America/New_York', parseZone)
    .addOption(
      new Option('--date-order <order>', 'of dates such as 01/02/2030').choices(DateOrder.options),
    )
    .option('--no-cases', 'only report: fine nobody and open no case')
    .option('--out <file>', 'write every photo with its outcome, as CSV')
    .addOption(jsonOption())
    .action(async (options: Options) => {
      const report = await withModule(options.dir, 'toll', (context) => run(context, options));
      if (options.json) printJson(report);
      else print(report);
      if (report.errors.length > 0) process.exitCode = 1;
    });
}

async function run(context: Context, options: Options): Promise<Report> {
  const { readEvidence } = await import('../reconcile/read.ts');
  const { reconcile } = await import('../reconcile/reconcile.ts');
  const { openToll } = await import('../toll.ts');
  const known = {
    gantries: await listGantries(context.store),
    accounts: new Set((await listAccounts(context.store)).map(({ id }) => id)),
  };
  const times = { order: options.dateOrder ?? null, zone: options.timeZone ?? null };
  const { errors, ...evidence } = await readEvidence(options, known, times);
  const lines = (await reconcile(openToll(context), evidence, options.cases)).map(lineOf);
  if (options.out) {
    const rows = lines.map((line) => COLUMNS.map((column) => line[column]));
    await writeOutputFile(options.out, toCsv([COLUMNS, ...rows]));
  }
  const count = (column: keyof Line, value: string): number =>
    lines.filter((line) => line[column] === value).length;
  const outcomes = Object.fromEntries(OUTCOMES.map((one) => [one, count('outcome', one)]));
  return {
    outcomes: outcomes as Report['outcomes'],
    fined: count('action', 'fined'),
    opened: count('action', 'opened'),
    dismissed: count('action', 'dismissed'),
    photos: lines.filter(({ outcome, action }) => outcome !== 'paid' || action),
    errors,
  };
}

function lineOf({ photo, account, outcome, reason, ...done }: Reconciled): Line {
  const seen = { time: timeName(photo.time), gantry: photo.gantry.name, plate: photo.plate };
  const [id, action] = [done.case ?? null, done.action ?? null];
  return { ...photo.source, ...seen, account, outcome, reason, case: id, action };
}

function print({ outcomes, fined, opened, dismissed, photos, errors }: Report): void {
  const shown = ['time', 'gantry', 'plate', 'outcome', 'case', 'reason'] as const;
  printTable(
    photos
      .slice(0, LINES_SHOWN)
      .map((line) => Object.fromEntries(shown.map((key) => [key, line[key] ?? '']))),
  );
  if (photos.length > LINES_SHOWN)
    console.log(`and ${photos.length - LINES_SHOWN} more; --out has them all`);
  const counts = OUTCOMES.map((outcome) => `${outcomes[outcome]} ${outcome}`);
  console.log(`Photos: ${counts.join(', ')}.`);
  console.log(`Cases: ${fined} fined, ${opened} opened for review, ${dismissed} dismissed.`);
  for (const { file, row, column, message } of errors.slice(0, LINES_SHOWN)) {
    console.error(printable(`${file} row ${row}: ${column ? `"${column}": ` : ''}${message}`));
  }
  if (errors.length > LINES_SHOWN)
    console.error(`and ${errors.length - LINES_SHOWN} more; --json has them all`);
  if (errors.length > 0) {
    console.error(
      'Mend these rows, or give --time-zone or --date-order, and run it again. Nobody is fined twice.',
    );
  }
}
