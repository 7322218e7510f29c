// `toll cases`: listing, deciding and checking them.
import { type Command, Option } from 'commander';
import { readInputFile } from '../../../../host/files.ts';
import { printJson } from '../../../../host/process.ts';
import { printable, printTable } from '../../../../host/terminal.ts';
import {
  claimedRootKey,
  KeyChain,
  MAX_CHAIN_BYTES,
  openDirectory,
} from '../../../../protocol/key-directory.ts';
import { decimalOf } from '../../../../protocol/money.ts';
import { parse, parseJson } from '../../../../protocol/parse.ts';
import {
  CASE_KINDS,
  CaseFile,
  CaseState,
  caseTime,
  Decision,
} from '../../../../protocol/toll/cases.ts';
import { weighEvidence } from '../../../../protocol/toll/evidence.ts';
import {
  dirOption,
  jsonOption,
  type Shared,
  show,
  subcommand,
  wholeNumber,
} from '../../../cli/options.ts';
import { listCases } from '../../../store/toll/cases.ts';
import { caseFile, decide } from '../cases.ts';
import { core } from '../core.ts';
import { DIRECTORY } from '../toll.ts';
import { withToll } from './options.ts';

const MAX_CASE_BYTES = 128 * 2 ** 20;

export function addCaseCommands(toll: Command): void {
  const cases = toll.command('cases').description('list, show and decide cases');

  cases
    .command('list', { isDefault: true })
    .description('newest first')
    .addOption(dirOption())
    .addOption(jsonOption())
    .addOption(new Option('--state <name>').choices(CaseState.options))
    .option('--limit <n>', 'the most to list', wholeNumber(1, 1e6), 100)
    .action(({ dir, json, state, limit }: Shared & { state?: CaseState; limit: number }) =>
      withToll(dir, async ({ store }) => {
        const rows = await listCases(store, { limit, ...(state && { states: [state] }) });
        if (json) return printJson(rows);
        if (rows.length === 0) console.log('There are no such cases.');
        printTable(
          rows.map(({ id, time, gantry, plate, kind, state, fine }) => ({
            ...{
              id,
              time: caseTime({ state, time }),
              gantry: gantry ?? '',
              plate: plate ?? '',
              kind,
              state,
            },
            fine: decimalOf(fine),
          })),
        );
      }),
    );

  subcommand(cases, 'show <id>', 'one case; with --json, the file that `verify` checks').action(
    (id: string, { dir, json }: Shared) =>
      withToll(dir, async (toll) => {
        const file = await caseFile(toll.store, id);
        const lines = [
          `${CASE_KINDS[file.kind]}: ${file.state}, with a fine of ${decimalOf(file.fine)}`,
          [file.plate, file.gantry, caseTime(file)].filter(Boolean).join(', '),
          ...weighEvidence(core, await toll.directory(), file).map(({ finding }) => `- ${finding}`),
          ...(file.dispute ? [`The driver: ${file.dispute}`] : []),
          ...(file.note ? [`The operator: ${file.note}`] : []),
        ];
        show(json, file, lines.map(printable));
      }),
  );

  for (const [name, state, description] of [
    ['uphold', 'upheld', 'fine a case under review, or make a fine final'],
    ['dismiss', 'dismissed', "give back the fine, and erase the case's plate, place and evidence"],
  ] as const) {
    subcommand(cases, `${name} <id>`, description)
      .option('--note <text>', 'the driver sees it')
      .action((id: string, { dir, json, note }: Shared & { note?: string }) =>
        withToll(dir, async (toll) => {
          const file = await decide(toll, id, parse(Decision, { state, note }, 'the decision'));
          show(json, file, [`Case ${id} is ${file.state}.`]);
        }),
      );
  }

  cases
    .command('verify <case> <keys>')
    .description("check a case's file against a copy of the key directory; anyone can")
    .addOption(jsonOption())
    .action(async (casePath: string, keysPath: string, { json }: Shared) => {
      const file = parseJson(CaseFile, await readInputFile(casePath, MAX_CASE_BYTES), casePath);
      const chain = parseJson(KeyChain, await readInputFile(keysPath, MAX_CHAIN_BYTES), keysPath);
      const directory = openDirectory(core, DIRECTORY, chain, claimedRootKey(chain));
      const exhibits = weighEvidence(core, directory, file);
      const verdicts = exhibits.map(({ holds }) => holds);
      const proved = verdicts.includes(true) && !verdicts.includes(false);
      show(json, { proved, exhibits }, [
        ...exhibits.map(({ finding }) => printable(finding)),
        proved
          ? "The signatures hold. Whose car or upload it was rests on the operator's records."
          : 'The signatures do not prove an offence.',
      ]);
      if (!proved) process.exitCode = 1;
    });
}
