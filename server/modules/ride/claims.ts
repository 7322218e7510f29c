// Records, submitted from the day after their ride. Only here does the operator learn who rode
// with whom.
import * as cash from '#core/cash.js';
import * as core from '#core/ride.js';
import { fromBase64 } from '../../../protocol/bytes.ts';
import { offerOf, readBill } from '../../../protocol/cash/payee.ts';
import { Refusal } from '../../../protocol/errors.ts';
import type { CaseKind, Claim } from '../../../protocol/ride/claims.ts';
import { billContext, hasSigned, openRecord } from '../../../protocol/ride/record.ts';
import { CLAIM_DAYS, otherRole, type Role } from '../../../protocol/ride/terms.ts';
import { documentId } from '../../../protocol/signed.ts';
import { dateOf, dayOf } from '../../../protocol/time.ts';
import { atomically } from '../../store/open.ts';
import { type Account, addRating, holderOf } from '../../store/ride/accounts.ts';
import {
  type Case,
  caseById,
  insertCase,
  insertLetter,
  lettersOf,
  updateOpenCase,
  useCertificate,
} from '../../store/ride/cases.ts';
import { knownAccount, requireActive } from './accounts.ts';
import type { Handler, Operator } from './operator.ts';

/** Both sides share a lost item's mailbox. Each may have a dispute of their own. */
function caseId(record: string, kind: CaseKind, opener: Role): string {
  return documentId(core, `ride case ${record} ${kind} ${kind === 'lost_item' ? '' : opener}`);
}

export const claim: Handler<'claim'> = async (operator, key, { record: signed, claim }) => {
  const { store } = operator;
  const account = await knownAccount(operator, key);
  requireActive(account);
  const record = openRecord(core, signed);
  const id = documentId(core, signed.body);
  const today = dayOf(operator.now());
  if (record.day >= today) {
    throw new Refusal('too_early', `this ride can be named from ${dateOf(record.day + 1)}`);
  }
  const rider = await holderOf(store, record.rider);
  const driver = await holderOf(store, record.driver);
  if (record.day < today - CLAIM_DAYS || rider?.role !== 'rider' || driver?.role !== 'driver') {
    throw new Refusal('not_found', `this is not a ride of the last ${CLAIM_DAYS} days`);
  }
  const { role } = account;
  const parties = { rider, driver };
  if (parties[role].key !== key) throw new Refusal('forbidden', 'this is not your ride');
  if (claim.purpose === 'no_show') {
    if (role !== 'rider') throw new Refusal('forbidden', 'only a rider reports a no-show');
    await checkFee(operator, id, driver, claim);
  }

  // Counted by certificate, since two friends could sign any number of records with one pair.
  const { purpose } = claim;
  const hash = documentId(core, JSON.stringify([id, claim]));
  await atomically(store, async (tx) => {
    const use = await useCertificate(tx, {
      certificate: record[role],
      purpose,
      day: today,
      claim: hash,
    });
    if (use === 'reused') {
      throw new Refusal(
        'conflict',
        `you have already sent this ride's ${purpose.replace('_', ' ')}`,
      );
    }
    if (use === 'again') return;
    if (claim.purpose === 'rating') return addRating(tx, parties[otherRole(role)].key, claim.stars);
    await insertCase(tx, {
      id: caseId(id, claim.purpose, role),
      record: id,
      kind: claim.purpose,
      opened_by: role,
      rider: rider.key,
      driver: driver.key,
      day: record.day,
      fare: record.fare,
      statement: claim.purpose === 'dispute' ? claim.statement : '',
      response: null,
      state: 'open',
      opened_day: today,
    });
  });
  return {};
};

/** Only the bank knows if coins are good. Anyone may deposit them, and the driver is credited. */
async function checkFee(
  operator: Operator,
  record: string,
  driver: Account,
  { bill, payment }: Extract<Claim, { purpose: 'no_show' }>,
): Promise<void> {
  const { id, payee, context, amount } = readBill(cash, bill);
  const isTheFee = payee === driver.payee && context === billContext(record, 'fee');
  if (!isTheFee || offerOf(cash, payment).id !== id) {
    throw new Refusal('bad_request', "this is not the payment of this ride's booking fee");
  }
  if ((await operator.deposit(payment)) < amount) {
    throw new Refusal('bad_request', 'the bank did not credit the booking fee in full');
  }
}

async function caseOf(operator: Operator, key: string, id: string): Promise<[Case, Role]> {
  const found = await caseById(operator.store, id);
  if (found?.rider === key) return [found, 'rider'];
  if (found?.driver === key) return [found, 'driver'];
  throw new Refusal('not_found', 'you have no such case');
}

export const respond: Handler<'respond'> = async (operator, key, { case: id, statement }) => {
  const [found, role] = await caseOf(operator, key, id);
  if (found.kind === 'lost_item' || found.opened_by === role) {
    throw new Refusal('forbidden', 'this case is not against you');
  }
  if (!(await updateOpenCase(operator.store, id, { response: statement }))) {
    throw new Refusal('conflict', 'this case is closed');
  }
  return {};
};

/** A no-show claim fails against the rider's own word that she boarded. */
export const refute: Handler<'refute'> = async (operator, key, { record, boarded }) => {
  const id = documentId(core, record.body);
  const [found] = await caseOf(operator, key, caseId(id, 'no_show', 'rider'));
  if (!hasSigned(core, openRecord(core, record).rider, 'boarded', id, boarded)) {
    throw new Refusal('bad_signature', 'the rider did not sign that she boarded');
  }
  await updateOpenCase(operator.store, found.id, { state: 'refuted' });
  return {};
};

export const letter: Handler<'letter'> = async (operator, key, { case: id, number, body }) => {
  requireActive(await knownAccount(operator, key));
  const [found, sender] = await caseOf(operator, key, id);
  if (found.kind !== 'lost_item' || found.state !== 'open') {
    throw new Refusal('conflict', 'this case has no open mailbox');
  }
  const position = (await lettersOf(operator.store, id)).length;
  await insertLetter(operator.store, {
    case_id: id,
    sender,
    number,
    position,
    body: fromBase64(body),
  });
  return {};
};
