// `trustee init` and `trustee join`.
import { type Command, Option } from 'commander';
import * as core from '#core/node.js';
import { readInputFile } from '../../host/files.ts';
import { jsonOption, wholeNumber } from '../../host/options.ts';
import { printJson } from '../../host/process.ts';
import { Refusal } from '../../protocol/errors.ts';
import { LARGEST_BATCH, Profile, SIGMAS } from '../../protocol/manifest.ts';
import { parseJson } from '../../protocol/parse.ts';
import { remote } from '../../protocol/remote.ts';
import { openDocument, peekDocument, Signed } from '../../protocol/signed.ts';
import {
  CHARTER,
  type Charter,
  fingerprint,
  sameFingerprint,
} from '../../protocol/trustee-charter.ts';
import { TRUSTEE_ROUTES } from '../../protocol/trustee-work.ts';
import { createTrustee, DEFAULT_POLICY, describePolicy, joinNetwork } from '../folder.ts';
import { type FolderOptions, keyCommand, newPassphrase, question, unlocking } from './options.ts';

const MAX_CHARTER_BYTES = 16_384;

export function initCommand(): Command {
  return keyCommand('init', 'make a trustee with a new signing key')
    .requiredOption('--name <name>', 'what people will know this trustee as')
    .option('--passphrase', 'ask for a passphrase that seals the key file')
    .addOption(jsonOption())
    .action(async (options: FolderOptions & { name: string; passphrase?: true; json?: true }) => {
      const sealed = options.passphrase || options.passphraseFile;
      const passphrase = sealed ? await newPassphrase(options.passphraseFile) : null;
      const trustee = await createTrustee(options.dir, { name: options.name, passphrase });
      if (options.json) return printJson(trustee);
      console.log(`Made the trustee ${trustee.name} in ${options.dir}. Its public key is\n`);
      console.log(`  ${trustee.key}\n`);
      console.log('Give the name and the key to the operator and to the other trustees.');
    });
}

interface JoinOptions extends FolderOptions {
  fingerprint?: string;
  minBatch: number;
  profile: Profile;
}

export function joinCommand(): Command {
  const profile = new Option('--profile <name>', 'the weakest privacy profile to sign for');
  return keyCommand('join', 'pin an operator and fellow trustees, and set a policy')
    .argument('<network>', "the server's address, or a charter file from the operator")
    .option('--fingerprint <text>', "the network's fingerprint, obtained by another channel")
    .option(
      '--min-batch <ballots>',
      'the smallest batch to sign for',
      wholeNumber(1, LARGEST_BATCH.wide),
      DEFAULT_POLICY.minBatch,
    )
    .addOption(profile.choices(Profile.options).default('noised'))
    .action(async (network: string, options: JoinOptions) => {
      const { charter, server } = await loadCharter(network);
      const policy = { minBatch: options.minBatch, ...SIGMAS[options.profile] };
      // Quoted, because the operator wrote these names and nothing has been confirmed yet.
      console.log(`Network   ${JSON.stringify(charter.name)}\nOperator  ${charter.operatorKey}`);
      for (const { name, key } of charter.trustees) {
        console.log(`Trustee   ${key}  ${JSON.stringify(name)}`);
      }
      await confirm(charter, options.fingerprint);
      await joinNetwork(options.dir, { charter, server, policy }, unlocking(options));
      console.log(`Joined. This trustee signs only for ${describePolicy(policy)}.`);
    });
}

async function loadCharter(network: string): Promise<{ charter: Charter; server: string | null }> {
  const isAddress = /^https?:\/\//i.test(network) && URL.canParse(network);
  const server = isAddress ? new URL(network).origin : null;
  const bytes = server
    ? await remote(fetch, server).bytes(TRUSTEE_ROUTES.charter, MAX_CHARTER_BYTES)
    : await readInputFile(network, MAX_CHARTER_BYTES);
  const signed = parseJson(Signed, bytes, 'the charter');
  const operator = { name: 'its operator', key: peekDocument(CHARTER, signed).operatorKey };
  return { charter: openDocument(core, CHARTER, signed, [operator]), server };
}

/** The fingerprint is typed and not shown, so that nobody can confirm it without having got it. */
async function confirm(charter: Charter, given: string | undefined): Promise<void> {
  const typed = given ?? (await question('Fingerprint, as the operator told it to you: '));
  if (!typed) {
    const hint = 'ask the operator for it by phone or in person, and give it as --fingerprint';
    throw new Refusal('bad_fingerprint', `joining needs the network's fingerprint: ${hint}`);
  }
  if (!sameFingerprint(typed, fingerprint(core, charter))) {
    throw new Refusal(
      'bad_fingerprint',
      'this charter has another fingerprint; nothing was joined',
    );
  }
}
