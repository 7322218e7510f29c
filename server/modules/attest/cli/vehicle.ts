// The commands of a car's owner.
import { join as joinPath } from 'node:path';
import type { Command } from 'commander';
import * as core from '#core/attest.js';
import { joinableAt } from '../../../../apps/attest/issuer.ts';
import { readInputFile, writeOutputFile } from '../../../../host/files.ts';
import { ATTEST_ROUTES, MAX_LIST_BYTES } from '../../../../protocol/attest/messages.ts';
import { toHex } from '../../../../protocol/bytes.ts';
import { Refusal } from '../../../../protocol/errors.ts';
import { remote } from '../../../../protocol/remote.ts';
import { LIST_FILE, publicFolderOf } from '../public-layout.ts';
import {
  carIn,
  epochBasenameOf,
  existingCarIn,
  nonceOf,
  type Output,
  report,
  type Scope,
} from './scope.ts';

type Options = Output & { device: string };

interface Source {
  issuer?: string;
  server?: string;
}

const NO_SOURCE = 'error: this needs --issuer or --server';

export async function join(
  options: Options & Source & { id?: string; code?: string; label: string },
  command: Command,
): Promise<void> {
  const { issuer, server, id, code, label } = options;
  const car = carIn(options.device);
  const view =
    server === undefined
      ? await (await import('./operator.ts')).withLocalIssuer(
          issuer ?? command.error(NO_SOURCE),
          label,
          (local) => car.join(local, id),
        )
      : await car.join(joinableAt(remote(fetch, server), code), id);
  const joined = { vehicle: view.vehicle, issuer: view.issuer };
  report(options, joined, `Vehicle ${view.vehicle}\nhas joined issuer ${view.issuer}.`);
}

export async function sync(options: Options & Source, command: Command): Promise<void> {
  const { issuer, server } = options;
  const list =
    server === undefined
      ? await readInputFile(
          joinPath(publicFolderOf(issuer ?? command.error(NO_SOURCE)), LIST_FILE),
          MAX_LIST_BYTES,
        )
      : await remote(fetch, server).bytes(ATTEST_ROUTES.list, MAX_LIST_BYTES);
  if (await existingCarIn(options.device).applyList(list)) {
    throw new Refusal('vehicle_revoked', 'one of its pseudonyms is listed, so the TPM has stopped');
  }
  report(options, { stopped: false }, 'The TPM has the list, and none of its pseudonyms is on it.');
}

export async function create(
  options: Options & Scope & { out: string; oneOff?: true },
  command: Command,
): Promise<void> {
  if (options.oneOff && !options.nonce) command.error('error: --one-off needs --nonce');
  const basename = options.oneOff ? core.oneOffBasename() : epochBasenameOf(options, command);
  const { id, attestation } = await existingCarIn(options.device).attest(
    basename,
    nonceOf(options),
  );
  await writeOutputFile(options.out, attestation, 0o644);
  const created = { attestation: id, bytes: attestation.length, basename: toHex(basename) };
  const hint = options.oneOff ? `\nVerify it with --one-off ${created.basename}` : '';
  report(options, created, `${options.out} holds attestation ${id}.${hint}`);
}
