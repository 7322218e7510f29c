// The operator's side of the joining ceremony.
import { Command } from 'commander';
import * as core from '#core/node.js';
import { writeOutputFile } from '../../host/files.ts';
import { Refusal } from '../../protocol/errors.ts';
import { type Trustee, Trustees } from '../../protocol/manifest.ts';
import { encodeJson, parse } from '../../protocol/parse.ts';
import { signDocument } from '../../protocol/signed.ts';
import { CHARTER, fingerprint } from '../../protocol/trustee-charter.ts';
import { configPath, readConfig, writeConfig } from '../config.ts';
import type { Context } from '../context.ts';
import { charterOf } from '../epochs/plan.ts';
import { type Shared, show, subcommand, withNetwork } from './options.ts';

export function findTrustee(trustees: Trustee[], nameOrKey: string): Trustee {
  const found = trustees.find(({ name, key }) => name === nameOrKey || key === nameOrKey);
  if (found) return found;
  const names = trustees.map(({ name }) => JSON.stringify(name)).join(', ') || 'none';
  throw new Refusal('not_found', `no trustee goes by "${nameOrKey}"; the network has ${names}`);
}

function showRoster(context: Context, json: boolean | undefined, notes: string[]): void {
  const { trustees } = context.config;
  const print = trustees.length > 0 ? fingerprint(core, charterOf(context)) : null;
  show(json, { trustees, fingerprint: print }, [
    ...trustees.map(({ name, key }) => `${key}  ${name}`),
    print ? `\nFingerprint  ${print}` : 'The network has no trustee yet.',
    ...notes,
  ]);
}

async function changeRoster(context: Context, trustees: Trustee[], json?: boolean): Promise<void> {
  // Read afresh, so that no override from the environment is written to the file.
  const config = { ...(await readConfig(context.dir)), trustees };
  await writeConfig(context.dir, config);
  showRoster({ ...context, config }, json, [
    `\nSaved in ${configPath(context.dir)}. Once the list is complete, restart the server and tell`,
    'each trustee the fingerprint, by phone or in person, for `blindtab trustee join`.',
    'Extensions pin the list, so any that are built already need a new build.',
  ]);
}

export function rosterCommand(): Command {
  const command = new Command('roster').description("the network's trustees");

  subcommand(command, 'add <name> <key>', 'list a trustee, from its `trustee init`').action(
    (name: string, key: string, { dir, json }: Shared) =>
      withNetwork(dir, (context) => {
        const { trustees } = context.config;
        if (trustees.some((trustee) => trustee.name === name)) {
          throw new Refusal('conflict', `a trustee is already called "${name}"`);
        }
        const longer = [...trustees, { name, key: key.toLowerCase() }];
        return changeRoster(context, parse(Trustees, longer, 'the list of trustees'), json);
      }),
  );

  subcommand(
    command,
    'remove <name-or-key>',
    'leave a trustee out of epochs not yet signed',
  ).action((which: string, { dir, json }: Shared) =>
    withNetwork(dir, (context) => {
      const { trustees } = context.config;
      const leaving = findTrustee(trustees, which);
      const rest = trustees.filter((trustee) => trustee !== leaving);
      return changeRoster(context, rest, json);
    }),
  );

  subcommand(command, 'show', "list the trustees and the network's fingerprint")
    .option('--charter <file>', 'write the file from which an offline trustee joins')
    .action(({ dir, json, charter: path }: Shared & { charter?: string }) =>
      withNetwork(dir, async (context) => {
        if (path) {
          const charter = signDocument(core, CHARTER, charterOf(context), context.keys.signing);
          await writeOutputFile(path, encodeJson(charter));
        }
        showRoster(context, json, path ? [`Wrote the charter to ${path}.`] : []);
      }),
    );
  return command;
}
