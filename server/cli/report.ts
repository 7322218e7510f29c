import { Command, Option } from 'commander';
import { printJson } from '../../host/process.ts';
import { printable, printTable } from '../../host/terminal.ts';
import {
  Grouping,
  type Invoice,
  REPORT_CAVEAT,
  type Report,
  ReportQuery,
} from '../../protocol/console/reports.ts';
import { Refusal } from '../../protocol/errors.ts';
import { decimalOf } from '../../protocol/money.ts';
import { parse } from '../../protocol/parse.ts';
import { plural } from '../../protocol/plural.ts';
import { billOpenedBatches } from '../billing/bill.ts';
import { draftInvoices, invoicesCsv, issueInvoices, readInvoices } from '../billing/invoices.ts';
import type { Context } from '../context.ts';
import { buildReport, reportCsv, smallestCell } from '../reports/report.ts';
import { findAdvertiser, type Scope } from '../store/advertisers.ts';
import { COMMAND_LINE } from '../store/audit.ts';
import { invoiceRows } from '../store/invoices.ts';
import { dirOption, jsonOption, wholeNumber, withNetwork } from './options.ts';

interface Shared {
  dir: string;
  advertiser?: string;
  json?: boolean;
  csv?: boolean;
}

function csvOption(): Option {
  return new Option('--csv', 'print CSV on standard output').conflicts('json');
}

/** Runs on the network with every opened batch billed, whether or not a server is running. */
function withLedger(
  { dir, advertiser }: Shared,
  body: (context: Context, scope: Scope) => Promise<void>,
): Promise<void> {
  return withNetwork(dir, async (context) => {
    await billOpenedBatches(context);
    await body(context, advertiser ? (await findAdvertiser(context.store, advertiser)).id : null);
  });
}

export function reportCommand(): Command {
  return new Command('report')
    .description('show opened totals and spend')
    .addOption(dirOption())
    .addOption(new Option('--by <row>', 'what each row is').choices(Grouping.options).default('ad'))
    .option('--from <YYYY-MM-DD>', 'the first day (default: the first with ballots)')
    .option('--to <YYYY-MM-DD>', 'the last day (default: today)')
    .option('--advertiser <name>', 'as this advertiser sees it, with small rows folded')
    .addOption(jsonOption())
    .addOption(csvOption())
    .action((options: Shared & { by: Grouping; from?: string; to?: string }) =>
      withLedger(options, async (context, scope) => {
        const { by, from, to } = options;
        const query = parse(
          ReportQuery,
          { by, from, to, advertiser: scope ?? undefined },
          'the options',
        );
        const report = await buildReport(context, query, scope ? smallestCell(context.config) : 0);
        if (options.json) printJson(report);
        else if (options.csv) process.stdout.write(reportCsv(report));
        else printReport(report);
      }),
    );
}

function printReport({ by, from, to, currency, rows, total, ballots }: Report): void {
  console.log(
    `${from} to ${to}: ${plural(ballots.opened, 'ballot')} opened, ${ballots.waiting} waiting, ${ballots.unopened} unopened\n`,
  );
  const all: Report['rows'] = [
    ...rows,
    { key: 'total', label: 'Total', detail: '', figures: total },
  ];
  printTable(
    all.map(({ label, detail, state, figures }) => {
      const counts = (['views', 'clicks', 'conversions'] as const).map((counter) => {
        const error = figures?.error[counter];
        return [counter, figures ? `${figures.counts[counter]}${error ? ` ±${error}` : ''}` : '–'];
      });
      const note = [state?.replace('_', ' '), detail].filter(Boolean).join(', ');
      return {
        [by]: label,
        ...Object.fromEntries(counts),
        [currency]: figures ? decimalOf(figures.spend) : '–',
        ' ': note,
      };
    }),
  );
  console.log(`\n${REPORT_CAVEAT}`);
}

export function invoiceCommand(): Command {
  return new Command('invoice')
    .description('show what is not invoiced yet, issue invoices for it, or show an issued one')
    .addOption(dirOption())
    .option('--advertiser <name>', 'only this advertiser')
    .option('--issue', 'issue the invoices; they cannot be changed afterwards')
    .addOption(
      new Option('--number <n>', 'show this invoice')
        .argParser(wholeNumber(1, 1e9))
        .conflicts('issue'),
    )
    .addOption(jsonOption())
    .addOption(csvOption())
    .action((options: Shared & { issue?: boolean; number?: number }) =>
      withLedger(options, async (context, scope) => {
        let invoices: Invoice[];
        if (options.number) {
          const rows = (await invoiceRows(context.store, scope)).filter(
            ({ number }) => number === options.number,
          );
          if (rows.length === 0)
            throw new Refusal('not_found', `there is no invoice ${options.number}`);
          invoices = await readInvoices(context, rows);
        } else {
          invoices = await (options.issue
            ? issueInvoices(context, scope, COMMAND_LINE)
            : draftInvoices(context, scope));
        }
        if (options.json) printJson({ invoices });
        else if (options.csv) process.stdout.write(invoicesCsv(invoices));
        else if (invoices.length === 0) console.log('There is nothing to invoice.');
        else invoices.forEach(printInvoice);
      }),
    );
}

function printInvoice({ number, advertiser, lines, total, currency }: Invoice): void {
  console.log(
    `${number ? `Invoice ${number}` : 'Not invoiced yet'}: ${printable(advertiser.name)}, ${decimalOf(total)} ${currency}`,
  );
  printTable(
    lines.map(({ campaign, from, to, views, clicks, free, amount }) => ({
      campaign: campaign.name,
      from,
      to,
      views,
      clicks,
      free: decimalOf(free),
      amount: decimalOf(amount),
    })),
  );
  console.log();
}
