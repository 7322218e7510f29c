import { Command, Option } from 'commander';
import { asRefusal } from '../../protocol/errors.ts';
import { renewCatalogs } from '../catalog/renew.ts';
import { closeContext, openContext } from '../context.ts';
import { backUp, type Copied, moveToPostgres, restore } from '../operations/backup.ts';
import { examine, type Finding } from '../operations/doctor.ts';
import { dirOption, jsonOption, type Shared, show, withNetwork } from './options.ts';

function command(name: string, description: string): Command {
  return new Command(name).description(description).addOption(dirOption()).addOption(jsonOption());
}

export function doctorCommand(): Command {
  return command('doctor', 'check keys, database, clock, trustees, proxy trust and disk').action(
    async ({ dir, json }: Shared) => {
      const findings = await withNetwork(dir, examine).catch((error): Finding[] => {
        const refusal = asRefusal(error);
        if (!refusal) throw error;
        const check = refusal.code === 'unreachable' ? 'database' : 'settings';
        return [{ check, status: 'failed', detail: refusal.message }];
      });
      const ok = findings.every(({ status }) => status !== 'failed');
      const lines = findings.map(
        ({ check, status, detail }) => `${status.padEnd(8)} ${check.padEnd(9)} ${detail}`,
      );
      show(json, { ok, findings }, lines);
      if (!ok) process.exitCode = 1;
    },
  );
}

function report({ time, rows }: Copied, json: boolean | undefined, notes: string[]): void {
  const asOf = new Date(time).toISOString();
  show(json, { asOf, rows, notes }, [`Copied ${rows} rows, as of ${asOf}.`, ...notes]);
}

export function backupCommand(): Command {
  return command('backup', 'write settings, keys and data to one file, while serving')
    .argument('<file>', 'a new file')
    .action(async (file: string, { dir, json }: Shared) => {
      report(await withNetwork(dir, (context) => backUp(context, file)), json, [
        "The file holds the operator's keys. Store it as you would them.",
        'It does not hold kept ballots, the GeoIP file, or anything of the trustees.',
      ]);
    });
}

export function restoreCommand(): Command {
  const database = new Option('--database <url>', 'an empty PostgreSQL database; else SQLite');
  return command('restore', 'make a new folder from a backup')
    .argument('<file>')
    .addOption(database.env('BLINDTAB_DATABASE_URL'))
    .action(async (file: string, { dir, json, database }: Shared & { database?: string }) => {
      const copied = await restore(file, dir, database || undefined);
      // Without the environment's overrides, which could name the old database.
      const context = await openContext(dir);
      await renewCatalogs(context).finally(() => closeContext(context));
      report(copied, json, [
        'A restore cannot bring back what came after that moment:',
        '- Ballots acknowledged since are lost, as devices do not send them again.',
        '- A batch that holds a ballot which the trustees have opened since is reported as unopened.',
        '- Enrolments, revocations, invitations and campaign changes made since are gone.',
        '- Until this epoch ends, counts for an ad added since may go to the next ad in its slot.',
        'Never run the old copy of this network again.',
      ]);
    });
}

export function databaseCommand(): Command {
  const move = command('move', 'copy the SQLite store to PostgreSQL and switch to it')
    .argument('<url>', 'an empty PostgreSQL database')
    .action(async (url: string, { dir, json }: Shared) => {
      report(await withNetwork(dir, (context) => moveToPostgres(context, url)), json, [
        'The settings now name PostgreSQL. Delete blindtab.sqlite.moved when you are satisfied.',
      ]);
    });
  return new Command('database').description('the store').addCommand(move);
}
