// Withdrawal sessions and their answers. A session's nonce is never here: after a restore it could
// be answered again, and two answers reveal the key.
import type { Store } from '../open.ts';

/** Its primary key, (account, kid), is what stops the forgery by concurrent withdrawals. */
export interface Session {
  account: string;
  kid: string;
  sid: string;
  /** The address of the replica that holds the nonce. */
  replica: string;
  expires: number;
}

export interface Answer {
  sid: string;
  kid: string;
  account: string;
  challenge: string;
  answer: string;
  reclaimed: 0 | 1;
}

export interface SessionTables {
  cash_sessions: Session;
  cash_answers: Answer;
}

/** Ends the account's sessions, and starts these. The account must be locked. */
export async function replaceSessions(tx: Store, account: string, rows: Session[]): Promise<void> {
  await tx.deleteFrom('cash_sessions').where('account', '=', account).execute();
  if (rows.length > 0) await tx.insertInto('cash_sessions').values(rows).execute();
}

export function findSessions(tx: Store, account: string, sid: string): Promise<Session[]> {
  return tx
    .selectFrom('cash_sessions')
    .selectAll()
    .where('account', '=', account)
    .where('sid', '=', sid)
    .execute();
}

/** Ends the expired sessions under these locked keys, and gives the accounts that still have one. */
export async function accountsInSession(tx: Store, kids: string[], now: number): Promise<string[]> {
  await tx
    .deleteFrom('cash_sessions')
    .where('kid', 'in', kids)
    .where('expires', '<=', now)
    .execute();
  const rows = tx.selectFrom('cash_sessions').select('account').where('kid', 'in', kids);
  return (await rows.execute()).map(({ account }) => account);
}

export async function deleteExpiredSessions(store: Store, before: number): Promise<void> {
  await store.deleteFrom('cash_sessions').where('expires', '<', before).execute();
}

export function findAnswers(tx: Store, account: string, sid: string): Promise<Answer[]> {
  return tx
    .selectFrom('cash_answers')
    .selectAll()
    .where('sid', '=', sid)
    .where('account', '=', account)
    .execute();
}

export async function insertAnswers(tx: Store, answers: Answer[]): Promise<void> {
  await tx.insertInto('cash_answers').values(answers).execute();
}

/** Uses up one answer to this challenge. False if there is none. The key must be locked. */
export async function reclaimAnswer(
  tx: Store,
  { account, kid, challenge }: Pick<Answer, 'account' | 'kid' | 'challenge'>,
): Promise<boolean> {
  const unused = await tx
    .selectFrom('cash_answers')
    .select('sid')
    .where('kid', '=', kid)
    .where('challenge', '=', challenge)
    .where('account', '=', account)
    .where('reclaimed', '=', 0)
    .executeTakeFirst();
  if (!unused) return false;
  await tx
    .updateTable('cash_answers')
    .set({ reclaimed: 1 })
    .where('sid', '=', unused.sid)
    .where('kid', '=', kid)
    .execute();
  return true;
}
