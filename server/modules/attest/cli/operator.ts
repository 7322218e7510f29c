// The commands of an issuer's operator.
import { join } from 'node:path';
import type { Command } from 'commander';
import type { Joinable } from '../../../../apps/attest/issuer.ts';
import { printJson } from '../../../../host/process.ts';
import { printTable } from '../../../../host/terminal.ts';
import {
  InvitationRequest,
  type InvitationTerms,
  Label,
} from '../../../../protocol/attest/messages.ts';
import { fromBase64 } from '../../../../protocol/bytes.ts';
import { parse } from '../../../../protocol/parse.ts';
import { dateOf } from '../../../../protocol/time.ts';
import type { Context } from '../../../context.ts';
import { listVehicles } from '../../../store/attest/vehicles.ts';
import { switchOn, withModule } from '../../cli/switch.ts';
import { answerJoin, enrol, invite as inviteVehicles, joinNonce } from '../enrolment.ts';
import { readIssuer, setUpIssuer } from '../issuer.ts';
import { exportPublicFiles } from '../public-files.ts';
import { PUBLIC_FOLDER } from '../public-layout.ts';
import { revokeKey, revokePseudonym } from '../revocation.ts';
import {
  epochBasenameOf,
  existingCarIn,
  nonceOf,
  type Output,
  report,
  type Scope,
  withAttestation,
} from './scope.ts';

type Options = Output & { issuer: string };

export async function setup(options: Options): Promise<void> {
  const id = await switchOn(options.issuer, 'attest', {}, async (context) => {
    const made = await setUpIssuer(context);
    await exportPublicFiles(context);
    return made;
  });
  const folder = join(options.issuer, PUBLIC_FOLDER);
  report(
    options,
    { issuer: id, public: folder },
    `The issuer's id is ${id}.\nVerifiers need only ${folder}.`,
  );
}

export async function invite(options: Options & InvitationTerms): Promise<void> {
  const terms = parse(InvitationRequest, { version: 1, ...options }, 'the invitation');
  const invitation = await withModule(options.issuer, 'attest', (context) =>
    inviteVehicles(context, terms),
  );
  report(options, invitation, invitation.code);
}

export async function vehicles(options: Options): Promise<void> {
  const rows = await withModule(options.issuer, 'attest', ({ store }) => listVehicles(store));
  const listed = rows.map(({ id, label, enrolled_day, key_hash }) => ({
    vehicle: id,
    enrolled: dateOf(enrolled_day),
    joined: key_hash !== null,
    label,
  }));
  if (options.json) printJson({ vehicles: listed });
  else if (listed.length === 0) console.log('No vehicle is enrolled.');
  else printTable(listed.map((row) => ({ ...row, joined: row.joined ? 'yes' : 'no' })));
}

/** Runs `work` on the issuer in `dir`, which enrols whatever car it is shown. */
export function withLocalIssuer<T>(
  dir: string,
  label: string,
  work: (issuer: Joinable) => Promise<T>,
): Promise<T> {
  parse(Label, label, 'the label');
  return withModule(dir, 'attest', (context) =>
    work({
      publicKey: async () => (await readIssuer(context.store, 'public_key')).public_key,
      enrol: (key) => enrol(context, key, label),
      nonce: (vehicle) => joinNonce(context, vehicle),
      join: (request) => answerJoin(context, request),
    }),
  );
}

export async function revoke(
  options: Options & Scope & { leaked?: string; attestation?: string },
  command: Command,
): Promise<void> {
  const { leaked, attestation } = options;
  let list: (context: Context) => Promise<number>;
  if (leaked !== undefined) {
    list = async (context) => revokeKey(context, fromBase64(await existingCarIn(leaked).leak()));
  } else if (attestation !== undefined) {
    const basename = epochBasenameOf(options, command);
    list = (context) =>
      withAttestation(attestation, (bytes) =>
        revokePseudonym(context, basename, bytes, nonceOf(options)),
      );
  } else {
    command.error('error: this needs --leaked or --attestation');
  }
  const serial = await withModule(options.issuer, 'attest', async (context) => {
    const listed = await list(context);
    await exportPublicFiles(context);
    return listed;
  });
  report(options, { serial }, `It is on revocation list ${serial}.`);
}
