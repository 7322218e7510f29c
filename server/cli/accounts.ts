import { Command } from 'commander';
import { printJson } from '../../host/process.ts';
import { printTable } from '../../host/terminal.ts';
import { Email, Name, type User } from '../../protocol/console/accounts.ts';
import { Refusal } from '../../protocol/errors.ts';
import { parse } from '../../protocol/parse.ts';
import {
  addAdvertiser,
  addUser,
  removeUser,
  requireUser,
  resetPassword,
} from '../accounts/users.ts';
import { byId } from '../campaigns/book.ts';
import type { Context } from '../context.ts';
import { findAdvertiser, listAdvertisers } from '../store/advertisers.ts';
import { COMMAND_LINE, readAudit } from '../store/audit.ts';
import { findUser, listUsers } from '../store/users.ts';
import { dirOption, jsonOption, wholeNumber, withNetwork } from './options.ts';

interface Options {
  dir: string;
  json?: boolean;
}

function networkCommand(parent: Command, usage: string, description: string): Command {
  return parent
    .command(usage)
    .description(description)
    .addOption(dirOption())
    .addOption(jsonOption());
}

function emailOf(text: string): string {
  return parse(Email, text, 'the e-mail address');
}

function printPassword(
  { config }: Context,
  user: User & { password: string },
  { json }: Options,
): void {
  const origin = config.publicUrl ?? `http://127.0.0.1:${config.listen.port}`;
  if (json) printJson(user);
  else
    console.log(
      `${user.email} signs in at ${new URL('/console/', origin)} with this password, shown only now:\n${user.password}`,
    );
}

function printRows(rows: Record<string, string>[], { json }: Options): void {
  if (json) printJson(rows);
  else if (rows.length === 0) console.log('There are none.');
  else printTable(rows);
}

async function advertiserNames({ store }: Context): Promise<(id: string | null) => string> {
  const advertisers = byId(await listAdvertisers(store));
  return (id) => advertisers.get(id ?? '')?.name ?? '';
}

export function advertiserCommand(): Command {
  const advertiser = new Command('advertiser').description('add and list advertisers');
  networkCommand(advertiser, 'add <name>', 'add an advertiser')
    .option('--email <address>', 'and a person who signs in for it')
    .action((name: string, options: Options & { email?: string }) =>
      withNetwork(options.dir, async (context) => {
        const email = options.email && emailOf(options.email);
        if (email && (await findUser(context.store, 'email', email))) {
          throw new Refusal('conflict', `${email} can already sign in`);
        }
        const { id } = await addAdvertiser(context, COMMAND_LINE, parse(Name, name, 'the name'));
        if (email) printPassword(context, await addUser(context, COMMAND_LINE, email, id), options);
        else if (options.json) printJson({ advertiser: id });
        else console.log(`Added ${name}.`);
      }),
    );
  networkCommand(advertiser, 'list', 'list advertisers').action((options: Options) =>
    withNetwork(options.dir, async ({ store }) =>
      printRows(
        (await listAdvertisers(store)).map(({ id, name }) => ({ id, name })),
        options,
      ),
    ),
  );
  return advertiser;
}

export function userCommand(): Command {
  const user = new Command('user').description('manage who can sign in to the console');
  networkCommand(user, 'add <email>', 'let a person sign in')
    .option('--advertiser <name>', 'for this advertiser')
    .option('--operator', 'as an operator, who sees and changes everything')
    .action(
      (
        email: string,
        options: Options & { advertiser?: string; operator?: boolean },
        command: Command,
      ) => {
        const { dir, advertiser, operator } = options;
        if (Boolean(advertiser) === Boolean(operator))
          command.error('error: give either --advertiser or --operator');
        return withNetwork(dir, async (context) => {
          const owner = advertiser ? (await findAdvertiser(context.store, advertiser)).id : null;
          printPassword(
            context,
            await addUser(context, COMMAND_LINE, emailOf(email), owner),
            options,
          );
        });
      },
    );
  networkCommand(
    user,
    'reset <email>',
    'give a person a new password, and revoke their tokens',
  ).action((email: string, options: Options) =>
    withNetwork(options.dir, async (context) => {
      const found = await requireUser(context.store, 'email', emailOf(email));
      printPassword(context, await resetPassword(context, COMMAND_LINE, found), options);
    }),
  );
  networkCommand(user, 'remove <email>', "remove a person's sign-in and tokens").action(
    (email: string, options: Options) =>
      withNetwork(options.dir, async (context) => {
        const found = await requireUser(context.store, 'email', emailOf(email));
        await removeUser(context, COMMAND_LINE, found);
        if (options.json) printJson(found);
        else console.log(`Removed ${found.email}.`);
      }),
  );
  networkCommand(user, 'list', 'list who can sign in').action((options: Options) =>
    withNetwork(options.dir, async (context) => {
      const nameOf = await advertiserNames(context);
      const users = await listUsers(context.store);
      printRows(
        users.map(({ email, advertiser }) => ({
          email,
          role: advertiser ? 'advertiser' : 'operator',
          advertiser: nameOf(advertiser),
        })),
        options,
      );
    }),
  );
  return user;
}

export function activityCommand(): Command {
  return new Command('activity')
    .description('show the audit log of campaigns, accounts and invoices, from the newest')
    .addOption(dirOption())
    .option('--limit <n>', 'how many entries', wholeNumber(1, 1e6), 50)
    .addOption(jsonOption())
    .action((options: Options & { limit: number }) =>
      withNetwork(options.dir, async (context) => {
        const nameOf = await advertiserNames(context);
        const entries = await readAudit(context.store, null, { offset: 0, limit: options.limit });
        printRows(
          entries.map((entry) => ({
            ...entry,
            at: new Date(entry.at).toISOString(),
            advertiser: nameOf(entry.advertiser),
          })),
          options,
        );
      }),
    );
}
