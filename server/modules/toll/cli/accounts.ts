// The operator's commands for accounts and months.

import { type Command, Option } from 'commander';
import { toCsv } from '../../../../host/csv.ts';
import { writeOutputFile } from '../../../../host/files.ts';
import { parsedBy } from '../../../../host/options.ts';
import { printJson } from '../../../../host/process.ts';
import { printTable } from '../../../../host/terminal.ts';
import { formatCents } from '../../../../protocol/cash/amounts.ts';
import { decimalOf } from '../../../../protocol/money.ts';
import { dateOf } from '../../../../protocol/time.ts';
import { CASE_KINDS, caseTime } from '../../../../protocol/toll/cases.ts';
import { Billing, type Statement } from '../../../../protocol/toll/driver.ts';
import { monthName, monthOf, Plate, timeName } from '../../../../protocol/toll/terms.ts';
import { type Shared, show, subcommand } from '../../../cli/options.ts';
import { listAccounts } from '../../../store/toll/accounts.ts';
import { credit, findAccount, invite, statementOf } from '../accounts.ts';
import { closeMonth } from '../months.ts';
import { overviewOf } from '../overview.ts';
import { microsOf } from '../settings.ts';
import { amount, month, withToll } from './options.ts';

export function printStatement({ plate, billing, balance, lines, cases }: Statement): void {
  console.log(`${plate ?? 'No plate'}, ${billing}: the balance is ${decimalOf(balance)}.`);
  printTable(
    lines.map((line) => ({
      day: dateOf(line.day),
      entry: line.kind,
      month: monthName(line.month),
      tokens: line.tokens || '',
      amount: decimalOf(line.amount),
    })),
  );
  for (const { id, kind, state, time } of cases) {
    console.log(`Case ${id}, ${caseTime({ state, time })}: ${CASE_KINDS[kind]} (${state})`);
  }
}

export function addAccountCommands(toll: Command): void {
  subcommand(toll, 'invite', "make the code with which a plate's keeper registers")
    .argument('<plate>', 'it leaves an earlier account once the code is used', parsedBy(Plate))
    .addOption(new Option('--billing <kind>').choices(Billing.options))
    .action((plate: string, { dir, json, billing }: Shared & { billing?: Billing }) =>
      withToll(dir, async (toll) => {
        const code = await invite(toll, plate, billing);
        show(json, { plate, code }, [code]);
      }),
    );

  subcommand(toll, 'accounts', 'list accounts and their balances')
    .option('--csv <file>', 'write them here, for billing or as the plates of `reconcile`')
    .action(({ dir, json, csv }: Shared & { csv?: string }) =>
      withToll(dir, async ({ store }) => {
        const accounts = (await listAccounts(store)).map(({ plate, id, billing, balance }) => {
          return { plate: plate ?? '', account: id, billing, balance };
        });
        if (csv) {
          const rows = accounts.map(({ plate, account, billing, balance }) => {
            return [plate, account, billing, { decimal: decimalOf(balance) }];
          });
          await writeOutputFile(csv, toCsv([['plate', 'account', 'billing', 'balance'], ...rows]));
        }
        if (json) printJson(accounts);
        else if (accounts.length === 0) console.log('There are no accounts.');
        else if (!csv)
          printTable(accounts.map((row) => ({ ...row, balance: decimalOf(row.balance) })));
      }),
    );

  subcommand(toll, 'statement <account>', "show an account's ledger, by its plate or id").action(
    (name: string, { dir, json }: Shared) =>
      withToll(dir, async (toll) => {
        const statement = await statementOf(toll, (await findAccount(toll.store, name)).id);
        (json ? printJson : printStatement)(statement);
      }),
  );

  subcommand(toll, 'credit <account>', 'record a payment that came some other way')
    .argument('<amount>', 'a negative one records money paid out', amount)
    .option('--reference <text>', 'a payment with the same reference is recorded once')
    .action((name: string, units: number, options: Shared & { reference?: string }) =>
      withToll(options.dir, async (toll) => {
        const { id } = await findAccount(toll.store, name);
        const isNew = await credit(toll, id, microsOf(units), options.reference);
        const { balance } = await findAccount(toll.store, id);
        show(options.json, { recorded: isNew, balance }, [
          `${isNew ? 'Recorded' : 'That was recorded before'}. The balance is ${decimalOf(balance)}.`,
        ]);
      }),
    );

  subcommand(toll, 'takings', "show the operator's account at the cash bank").action(
    ({ dir, json }: Shared) =>
      withToll(dir, async (toll) => {
        const state = await (await import('../cash.ts')).takings(toll);
        show(json, state, [
          `${formatCents(state.balance, toll.settings.currency)} in account ${state.account}`,
        ]);
      }),
  );

  subcommand(toll, 'status', 'show revenue, gantry lag and cases').action(({ dir, json }: Shared) =>
    withToll(dir, async (toll) => {
      const overview = await overviewOf(toll);
      if (json) return printJson(overview);
      printTable(
        overview.months.map(({ month, state, issued, refunded, heard, lost, revenue, fines }) => ({
          ...{ month: monthName(month), state, issued, refunded, heard, lost },
          revenue: decimalOf(revenue),
          fines: decimalOf(fines),
        })),
      );
      console.log();
      printTable(
        overview.gantries.map(({ name, priceClass, through, retired }) => ({
          gantry: name,
          class: priceClass,
          'uploaded to': retired ? 'retired' : timeName(through),
        })),
      );
      const cases = Object.entries(overview.cases).map(([state, count]) => `${count} ${state}`);
      console.log(`\nAccounts: ${overview.accounts}. Cases: ${cases.join(', ') || 'none'}.`);
      const { keysThrough } = overview;
      console.log(
        keysThrough === null
          ? 'There are no keys.'
          : `There are keys through ${monthName(keysThrough)}.`,
      );
    }),
  );

  subcommand(toll, 'close-month', 'open the refunds of a month that has ended')
    .argument('[month]', 'as YYYY-MM; by default the last', month)
    .option('--write-off <gantry...>', 'do not wait for these; what they still hold is lost')
    .action((given: number | undefined, options: Shared & { writeOff?: string[] }) =>
      withToll(options.dir, async (toll) => {
        const closed = given ?? monthOf(toll.seconds()) - 1;
        await closeMonth(toll, closed, options.writeOff);
        const report = (await overviewOf(toll)).months.find(({ month }) => month === closed);
        show(options.json, report, [`${monthName(closed)} is closed.`]);
      }),
    );
}
