// Registering a plate, paying in, and the driver's statement.
import { randomBytes, randomUUID } from 'node:crypto';
import { toHex, toUtf8 } from '../../../protocol/bytes.ts';
import { Refusal } from '../../../protocol/errors.ts';
import { dayOf } from '../../../protocol/time.ts';
import { CaseNotice } from '../../../protocol/toll/cases.ts';
import type { Billing, Statement } from '../../../protocol/toll/driver.ts';
import { monthOf, normalisePlate } from '../../../protocol/toll/terms.ts';
import { atomically, type Store } from '../../store/open.ts';
import {
  type AccountRow,
  accountById,
  accountByPlate,
  type Entry,
  insertAccount,
  insertInvitation,
  linesOf,
  postEntry,
  releasePlate,
  takeInvitation,
} from '../../store/toll/accounts.ts';
import { listCases } from '../../store/toll/cases.ts';
import { holdingsOf } from '../../store/toll/holdings.ts';
import { listMonths } from '../../store/toll/months.ts';
import { core } from './core.ts';
import { defaultBilling } from './settings.ts';
import type { Toll } from './toll.ts';

const STATEMENT_LINES = 500;
const STATEMENT_CASES = 100;

function invitationId(code: string): string {
  return toHex(core.sha256(toUtf8(code.toLowerCase().replace(/[\s-]/g, ''))));
}

/** A code for the plate's keeper. It works once, and takes the plate from an earlier account. */
export async function invite(toll: Toll, plate: string, billing?: Billing): Promise<string> {
  const code = toHex(randomBytes(10)).replace(/.{4}(?=.)/g, '$&-');
  billing ??= defaultBilling(toll.settings);
  await insertInvitation(toll.store, { id: invitationId(code), plate, billing });
  return code;
}

export function register(
  { store, settings }: Toll,
  id: string,
  { plate, invitation }: { plate: string; invitation?: string | undefined },
): Promise<void> {
  return atomically(store, async (tx) => {
    const known = await accountById(tx, id);
    if (known?.plate === plate) return;
    if (known) throw new Refusal('conflict', 'this wallet is registered for another plate');

    const invited = invitation && (await takeInvitation(tx, invitationId(invitation), plate));
    if (invited) await releasePlate(tx, plate);
    else if (invitation || settings.registration === 'invitation') {
      throw new Refusal('bad_invitation', `registering ${plate} needs the operator's code for it`);
    }
    const billing = invited ? invited.billing : defaultBilling(settings);
    if (!(await insertAccount(tx, { id, plate, billing }))) {
      throw new Refusal('conflict', `${plate} has an account; ask the operator for a code`);
    }
  });
}

/** By its id or its plate. */
export async function findAccount(store: Store, name: string): Promise<AccountRow> {
  const account =
    (await accountById(store, name)) ?? (await accountByPlate(store, normalisePlate(name)));
  if (!account) throw new Refusal('not_found', `no account has the plate or the id ${name}`);
  return account;
}

/** False if the account already has an entry with that reference. */
export function post(
  toll: Toll,
  tx: Store,
  entry: Omit<Entry, 'day' | 'month' | 'tokens'> & Partial<Entry>,
): Promise<boolean> {
  const today = { day: dayOf(toll.context.now()), month: monthOf(toll.seconds()) };
  return postEntry(tx, { ...today, tokens: 0, ...entry });
}

/** Records money that came some other way, such as by bank transfer. */
export function credit(
  toll: Toll,
  account: string,
  amount: number,
  reference: string = randomUUID(),
): Promise<boolean> {
  return atomically(toll.store, (tx) =>
    post(toll, tx, { account, reference: `credit ${reference}`, kind: 'payment', amount }),
  );
}

export async function statementOf({ store }: Toll, account: string): Promise<Statement> {
  const { plate, billing, balance } = await findAccount(store, account);
  const states = new Map((await listMonths(store)).map(({ month, state }) => [month, state]));
  const holdings = (await holdingsOf(store, account)).map(
    ({ kid, month, issued, refunded, fined }) => {
      return { kid, month, state: states.get(month) ?? 'open', issued, refunded, fined };
    },
  );
  const lines = await linesOf(store, account, STATEMENT_LINES);
  // A case under review accuses nobody yet.
  const accusing = ['fined', 'disputed', 'upheld', 'dismissed'] as const;
  const cases = await listCases(store, { account, states: accusing, limit: STATEMENT_CASES });
  const notices = cases.filter(({ fine }) => fine > 0).map((one) => CaseNotice.parse(one));
  return { account, plate, billing, balance, holdings, lines, cases: notices };
}
