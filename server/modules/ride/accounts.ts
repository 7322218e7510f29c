// Enrolment, and each day's passes and certificates.
import * as core from '#core/ride.js';
import { fromBase64, toBase64 } from '../../../protocol/bytes.ts';
import { Refusal } from '../../../protocol/errors.ts';
import type { AccountView } from '../../../protocol/ride/calls.ts';
import { DAILY_TICKETS } from '../../../protocol/ride/terms.ts';
import { type Car, CERTIFICATE } from '../../../protocol/ride/tickets.ts';
import { documentId, signDocument } from '../../../protocol/signed.ts';
import { dateOf, dayOf } from '../../../protocol/time.ts';
import { atomically } from '../../store/open.ts';
import {
  type Account,
  accountByKey,
  insertAccount,
  insertCertificates,
  insertIssue,
  issueOf,
} from '../../store/ride/accounts.ts';
import { casesOf, lettersOf } from '../../store/ride/cases.ts';
import type { Handler, Operator } from './operator.ts';

const RATINGS_FOR_A_BAND = 5;
const CASES_SHOWN = 50;

/** Three bands, because each one splits the set in which a pass hides. */
export function bandOf({ stars, ratings }: Account): number {
  if (ratings < RATINGS_FOR_A_BAND) return 1;
  return stars < 3.5 * ratings ? 0 : stars < 4.5 * ratings ? 1 : 2;
}

export async function knownAccount({ store }: Operator, key: string): Promise<Account> {
  const account = await accountByKey(store, key);
  if (!account) throw new Refusal('unauthorized', 'this account is not enrolled');
  return account;
}

export function requireActive({ status }: Account): void {
  if (status === 'pending') throw new Refusal('forbidden', 'this account awaits approval');
  if (status === 'banned') throw new Refusal('forbidden', 'this account is banned');
}

function carOf({ plate, vehicle, payee }: Account): Car | undefined {
  return plate && vehicle && payee ? { plate, vehicle, payee } : undefined;
}

export const enrol: Handler<'enrol'> = async (operator, key, { role, car }) => {
  if ((role === 'driver') !== Boolean(car)) {
    throw new Refusal('bad_request', 'a driver enrols with a car, and a rider without one');
  }
  await insertAccount(operator.store, {
    key,
    role,
    status: operator.settings[`${role}Enrolment`] === 'open' ? 'active' : 'pending',
    plate: car?.plate ?? null,
    vehicle: car?.vehicle ?? null,
    payee: car?.payee ?? null,
    stars: 0,
    ratings: 0,
    enrolled_day: dayOf(operator.now()),
  });
  const account = await knownAccount(operator, key);
  if (JSON.stringify(carOf(account)) !== JSON.stringify(car)) {
    throw new Refusal('conflict', 'this account is enrolled with other details');
  }
  return viewOf(operator, account);
};

export const account: Handler<'account'> = async (operator, key) =>
  viewOf(operator, await knownAccount(operator, key));

async function viewOf({ store }: Operator, account: Account): Promise<AccountView> {
  const cases: AccountView['cases'] = [];
  for (const row of await casesOf(store, account.role, account.key, CASES_SHOWN)) {
    const { id, record, kind, state, statement, response } = row;
    const letters = (kind === 'lost_item' ? await lettersOf(store, id) : []).map(
      ({ sender, number, body }) => ({ sender, number, body: toBase64(body) }),
    );
    cases.push({ id, record, kind, openedBy: row.opened_by, state, statement, response, letters });
  }
  return { status: account.status, band: bandOf(account), cases };
}

async function gateFor(operator: Operator, key: string): Promise<NonNullable<Operator['gate']>> {
  const account = await knownAccount(operator, key);
  requireActive(account);
  if (operator.gate && account.role === 'driver') return operator.gate;
  throw new Refusal('not_found', 'this account needs no attestation');
}

export const challenge: Handler<'challenge'> = async (operator, key) =>
  (await gateFor(operator, key)).challenge(key);

export const attest: Handler<'attest'> = async (operator, key, { attestation }) => {
  await (await gateFor(operator, key)).admit(key, fromBase64(attestation));
  return {};
};

export const tickets: Handler<'tickets'> = async (operator, key, { day, passes, certificates }) => {
  const account = await knownAccount(operator, key);
  requireActive(account);
  const today = dayOf(operator.now());
  if (day !== today) {
    throw new Refusal('stale_request', `it is ${dateOf(today)} in UTC; check this device's clock`);
  }
  const { role } = account;
  const blinded = fromBase64(passes);
  const count = DAILY_TICKETS[role];
  if (core.passCount(blinded) !== count || certificates.length !== count) {
    throw new Refusal(
      'bad_request',
      `a ${role} asks for ${count} passes and ${count} certificates`,
    );
  }
  if (role === 'driver') await operator.gate?.require(key);

  const request = documentId(core, JSON.stringify([passes, certificates]));
  const issue = { account: key, day, request, band: bandOf(account) };
  const band = await atomically(operator.store, async (tx) => {
    if (await insertIssue(tx, issue)) {
      if (await insertCertificates(tx, issue, certificates)) return issue.band;
      throw new Refusal('conflict', 'a certificate key is in use');
    }
    // The first band stands, or a retry after a rating would give a second set of passes.
    const first = await issueOf(tx, key, day);
    if (first?.request === request) return first.band;
    throw new Refusal('already_issued', "this account has had today's passes");
  });
  const shared = { role, day, car: carOf(account) };
  return {
    band,
    passes: toBase64(core.issuePasses(operator.secrets.pass, role, day, band, blinded)),
    certificates: certificates.map((one) =>
      signDocument(
        core,
        CERTIFICATE,
        { version: 1, key: one, ...shared },
        operator.secrets.certificate,
      ),
    ),
  };
};
