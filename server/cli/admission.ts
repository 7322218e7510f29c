import { Command, InvalidArgumentError } from 'commander';
import { z } from 'zod';
import { PublicKey } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import { parse } from '../../protocol/parse.ts';
import { dateOf, dayOfDate } from '../../protocol/time.ts';
import { createInvitations, revokeInvitation } from '../admission/invitations.ts';
import type { Context } from '../context.ts';
import { COMMAND_LINE, recordAudit } from '../store/audit.ts';
import {
  deviceCounts,
  devicesEnrolledOn,
  listInvitations,
  revokeDevices,
} from '../store/devices.ts';
import { atomically } from '../store/open.ts';
import { type Shared, show, subcommand, wholeNumber, withNetwork } from './options.ts';

interface Terms extends Shared {
  count: number;
  uses: number;
  label: string;
  until?: number;
}

function date(text: string): number {
  if (z.iso.date().safeParse(text).success) return dayOfDate(text);
  throw new InvalidArgumentError('It needs a date such as 2030-01-31.');
}

function audit({ store, now }: Context, action: string, detail: string): Promise<void> {
  return recordAudit(store, [{ at: now(), actor: COMMAND_LINE, advertiser: null, action, detail }]);
}

export function invitationCommand(): Command {
  const command = new Command('invitation').description('codes that let devices enrol');

  subcommand(command, 'create', 'make codes; each is shown only this once')
    .option('--count <n>', 'how many codes', wholeNumber(1, 100_000), 1)
    .option('--uses <n>', 'how many devices each admits', wholeNumber(1, 10 ** 9), 1)
    .option('--label <text>', 'a note of whom they are for', '')
    .option('--until <date>', 'the last day on which they work', date)
    .action(({ dir, json, count, uses, label, until }: Terms) =>
      withNetwork(dir, async (context) => {
        parse(z.string().max(200), label, 'the label');
        const terms = { count, uses, label, lastDay: until ?? null };
        const made = await createInvitations(context.store, terms);
        await audit(context, 'invitations created', `${count} for ${uses} devices each: ${label}`);
        const codes = made.map(({ code }) => code);
        show(json, { invitations: made }, codes);
      }),
    );

  subcommand(command, 'list', 'show each invitation and its use').action(({ dir, json }: Shared) =>
    withNetwork(dir, async ({ store }) => {
      const invitations = (await listInvitations(store)).map(({ last_day, revoked, ...rest }) => ({
        ...rest,
        until: last_day === null ? null : dateOf(last_day),
        revoked: revoked === 1,
      }));
      const lines = invitations.map(({ id, used, uses, until, revoked, label }) =>
        [id, `${used} of ${uses} used`, until && `until ${until}`, revoked && 'revoked', label]
          .filter(Boolean)
          .join('  '),
      );
      show(json, { invitations }, lines.length > 0 ? lines : ['There are no invitations.']);
    }),
  );

  subcommand(command, 'revoke <code-or-id>', 'stop a code from admitting more devices')
    .option('--devices', 'also revoke the devices that it admitted', false)
    .action((code: string, { dir, json, devices }: Shared & { devices: boolean }) =>
      withNetwork(dir, async (context) => {
        const revoked = await revokeInvitation(context.store, code, { devices });
        await audit(context, 'invitation revoked', `with ${revoked} devices`);
        show(json, { devices: revoked }, [`Revoked the invitation. Devices revoked: ${revoked}.`]);
      }),
    );
  return command;
}

export function deviceCommand(): Command {
  const command = new Command('device').description('enrolled devices');

  subcommand(command, 'count', 'count devices by the day they enrolled').action(
    ({ dir, json }: Shared) =>
      withNetwork(dir, async ({ store }) => {
        const counts = await deviceCounts(store);
        const days = counts.map(({ day, ...count }) => ({ date: dateOf(day), ...count }));
        const lines = days.map(
          (day) => `${day.date}  ${day.enrolled} enrolled, ${day.revoked} revoked`,
        );
        show(json, { days }, lines.length > 0 ? lines : ['No device has enrolled.']);
      }),
  );

  subcommand(command, 'list', 'print the keys of the devices that enrolled on a day')
    .argument('<date>', 'YYYY-MM-DD', date)
    .action((day: number, { dir, json }: Shared) =>
      withNetwork(dir, async ({ store }) => {
        const rows = await devicesEnrolledOn(store, day);
        const devices = rows.map(({ key, invitation, revoked }) => ({
          key,
          invitation,
          revoked: revoked === 1,
        }));
        show(
          json,
          { devices },
          devices.map(({ key }) => key),
        );
      }),
    );

  subcommand(command, 'revoke <keys...>', 'issue no more tokens to these devices').action(
    (keys: string[], { dir, json }: Shared) =>
      withNetwork(dir, async (context) => {
        await atomically(context.store, async (tx) => {
          for (const key of keys) {
            if ((await revokeDevices(tx, 'key', parse(PublicKey, key, 'a key'))) > 0) continue;
            throw new Refusal('not_found', `no device has the key ${key}; none was revoked`);
          }
        });
        await audit(context, 'devices revoked', keys.join(' '));
        const note =
          'Revoked. Tokens are blind, so those already issued work until their epoch ends.';
        show(json, { devices: new Set(keys).size }, [note]);
      }),
  );
  return command;
}
