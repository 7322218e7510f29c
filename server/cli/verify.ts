import { Command } from 'commander';
import { readInputFile } from '../../host/files.ts';
import { printJson } from '../../host/process.ts';
import { parseJson } from '../../protocol/parse.ts';
import { AuditBundle, MAX_BUNDLE_BYTES } from '../../protocol/trustee-bundle.ts';
import { type VerifyOptions, verifyBundle } from '../tally/verify.ts';
import { jsonOption } from './options.ts';

export function verifyCommand(): Command {
  return new Command('verify')
    .description("check a batch's totals offline, from its audit bundle")
    .argument('<bundle>', 'a file from `blindtab epoch bundle`')
    .option('--fingerprint <text>', "the network's fingerprint, as a trustee gives it")
    .option('--ballots <dir>', 'also recheck every proof and the sum, from kept ballots')
    .addOption(jsonOption())
    .action(async (path: string, options: VerifyOptions & { json?: true }) => {
      const bytes = await readInputFile(path, MAX_BUNDLE_BYTES);
      const result = await verifyBundle(parseJson(AuditBundle, bytes, path, 'bad_bundle'), options);
      if (options.json) return printJson(result);
      const list = (claims: string[]): string => claims.map((claim) => `  - ${claim}`).join('\n');
      console.log(`Network   ${result.fingerprint}`);
      console.log(`Trustees  ${result.trustees.map((name) => JSON.stringify(name)).join(', ')}`);
      console.log(`\nChecked that\n${list(result.checked)}`);
      console.log(`\nDid not check that\n${list(result.notChecked)}`);
    });
}
