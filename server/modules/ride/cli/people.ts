// `ride accounts` and `ride cases`: the decisions that a person makes.

import type { Command } from 'commander';
import { printJson } from '../../../../host/process.ts';
import { printable, printTable } from '../../../../host/terminal.ts';
import { formatCents } from '../../../../protocol/cash/amounts.ts';
import { Refusal } from '../../../../protocol/errors.ts';
import { BANDS, otherRole } from '../../../../protocol/ride/terms.ts';
import { dateOf } from '../../../../protocol/time.ts';
import { dirOption, jsonOption, type Shared, show, subcommand } from '../../../cli/options.ts';
import { atomically } from '../../../store/open.ts';
import { listAccounts, setStatus } from '../../../store/ride/accounts.ts';
import { listCases, updateOpenCase } from '../../../store/ride/cases.ts';
import { withModule } from '../../cli/switch.ts';
import { bandOf } from '../accounts.ts';

const SHORT = 12;

export function addPeopleCommands(ride: Command): void {
  addAccounts(ride.command('accounts').description('list, approve and ban riders and drivers'));
  addCases(ride.command('cases').description('list and decide disputes and no-shows'));
}

function listCommand(parent: Command, description: string): Command {
  const list = parent.command('list', { isDefault: true }).description(description);
  return list.addOption(dirOption()).addOption(jsonOption());
}

/** An id may be cut to its first six digits or more. */
async function theOne<T>(
  what: string,
  id: string,
  find: (prefix: string) => Promise<T[]>,
): Promise<T> {
  if (!/^[0-9a-f]{6,64}$/.test(id)) {
    throw new Refusal('bad_request', `the ${what} needs 6 to 64 hex digits`);
  }
  const [found, another] = await find(id);
  if (another) throw new Refusal('conflict', `more than one ${what} starts with ${id}`);
  if (!found) throw new Refusal('not_found', `no ${what} starts with ${id}`);
  return found;
}

function addAccounts(accounts: Command): void {
  listCommand(accounts, 'every account').action(({ dir, json }: Shared) =>
    withModule(dir, 'ride', async ({ store }) => {
      const rows = (await listAccounts(store)).map((account) => ({
        account: account.key,
        role: account.role,
        status: account.status,
        band: BANDS[bandOf(account)] as string,
        stars: account.ratings > 0 ? account.stars / account.ratings : null,
        ratings: account.ratings,
        plate: account.plate,
        vehicle: account.vehicle,
      }));
      if (json) return printJson({ accounts: rows });
      if (rows.length === 0) return console.log('Nobody has enrolled.');
      printTable(
        rows.map((row) => ({
          ...row,
          account: row.account.slice(0, SHORT),
          stars: row.stars?.toFixed(2) ?? '–',
          plate: row.plate ?? '',
          vehicle: row.vehicle ?? '',
        })),
      );
    }),
  );

  for (const [verb, status, description] of [
    ['approve', 'active', 'let an account have passes; also lifts a ban'],
    ['ban', 'banned', "give an account no more passes; today's stay valid"],
  ] as const) {
    subcommand(accounts, `${verb} <account>`, description).action(
      (id: string, { dir, json }: Shared) =>
        withModule(dir, 'ride', async ({ store }) => {
          const { key, role } = await theOne('account', id, (prefix) =>
            listAccounts(store, prefix),
          );
          await setStatus(store, key, status);
          show(json, { account: key, status }, [
            `The ${role} ${key.slice(0, SHORT)} is ${status}.`,
          ]);
        }),
    );
  }
}

function addCases(cases: Command): void {
  listCommand(cases, 'the cases that await a decision')
    .option('--all', 'closed cases and lost items too')
    .action(({ dir, json, all }: Shared & { all?: boolean }) =>
      withModule(dir, 'ride', async ({ store }) => {
        const rows = (await listCases(store))
          .filter(({ state, kind }) => all || (state === 'open' && kind !== 'lost_item'))
          .map(({ opened_by, opened_day, day, ...rest }) => ({
            ...rest,
            date: dateOf(day),
            openedBy: opened_by,
            opened: dateOf(opened_day),
          }));
        const lines = rows.flatMap((row) => [
          `${row.id.slice(0, SHORT)}  ${row.kind.replace('_', ' ')}, ${row.state}, opened by the ${row.openedBy} on ${row.opened}`,
          `  ${row.date}, fare ${formatCents(row.fare)}, rider ${row.rider.slice(0, SHORT)}, driver ${row.driver.slice(0, SHORT)}`,
          ...(row.statement ? [`  ${row.openedBy}: ${printable(row.statement)}`] : []),
          ...(row.response ? [`  ${otherRole(row.openedBy)}: ${printable(row.response)}`] : []),
        ]);
        show(json, { cases: rows }, rows.length > 0 ? lines : ['No case awaits a decision.']);
      }),
    );

  const decide =
    (state: 'upheld' | 'dismissed') =>
    (id: string, { dir, json, ban }: Shared & { ban?: boolean }): Promise<void> =>
      withModule(dir, 'ride', async ({ store }) => {
        const found = await theOne('case', id, (prefix) => listCases(store, prefix));
        const accused = otherRole(found.opened_by);
        await atomically(store, async (tx) => {
          if (!(await updateOpenCase(tx, found.id, { state }))) {
            throw new Refusal('conflict', `this case is already ${found.state}`);
          }
          if (ban) await setStatus(tx, found[accused], 'banned');
        });
        show(json, { case: found.id, state, banned: ban ? found[accused] : null }, [
          `The case is ${state}${ban ? `, and the ${accused} is banned` : ''}.`,
        ]);
      });
  subcommand(cases, 'uphold <case>', 'find for whoever opened it')
    .option('--ban', 'and ban the other side')
    .action(decide('upheld'));
  subcommand(cases, 'dismiss <case>', 'close it with no finding').action(decide('dismissed'));
}
