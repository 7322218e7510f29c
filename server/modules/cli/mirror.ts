// `blindtab mirror`: someone other than the operator keeps a copy of a key directory for apps to check.

import { existsSync } from 'node:fs';
import { Argument, Command } from 'commander';
import * as core from '#core/node.js';
import { readInputFile, writeOutputFile } from '../../../host/files.ts';
import { Refusal } from '../../../protocol/errors.ts';
import {
  claimedRootKey,
  KeyChain,
  keysRoute,
  longerChain,
  MAX_CHAIN_BYTES,
  openChain,
} from '../../../protocol/key-directory.ts';
import { MODULE_NAMES, type ModuleName } from '../../../protocol/modules.ts';
import { encodeJson, parseJson } from '../../../protocol/parse.ts';
import { plural } from '../../../protocol/plural.ts';
import { remote } from '../../../protocol/remote.ts';

export function mirrorCommand(): Command {
  const keyed = MODULE_NAMES.filter((name) => name !== 'attest');
  return new Command('mirror')
    .description("keep a copy of an operator's key directory, and stop if it ever forks")
    .addArgument(new Argument('<module>').choices(keyed))
    .argument('<server>', "the operator's origin")
    .argument('<file>', 'the copy, which you publish')
    .action(async (module: ModuleName, server: string, file: string) => {
      const { links } = await updateMirror(module, server, file);
      console.log(`${file} holds ${plural(links.length, 'link')}.`);
    });
}

export async function updateMirror(
  module: ModuleName,
  server: string,
  file: string,
): Promise<KeyChain> {
  const fresh = await remote(fetch, server).get(keysRoute(module), KeyChain, MAX_CHAIN_BYTES);
  const kept = existsSync(file)
    ? parseJson(KeyChain, await readInputFile(file, MAX_CHAIN_BYTES), file)
    : fresh;
  // A damaged copy, or another module's, is no evidence against the operator.
  for (const chain of [kept, fresh]) openChain(core, module, chain, claimedRootKey(kept));
  const longer = longerChain(kept, fresh);
  await writeOutputFile(longer ? file : `${file}.fork`, encodeJson(longer ?? fresh), 0o644);
  if (longer) return longer;
  throw new Refusal(
    'forked_directory',
    `the operator has signed two histories; ${file} and ${file}.fork prove it`,
  );
}
