// The bank's side of a withdrawal. Across all replicas, an account has at most one session that can
// be answered under each key; with more, it could forge a coin.
import { randomBytes } from 'node:crypto';
import { openSessions, type SigningSession } from '#core/cash.js';
import { concat, fromHex, toHex } from '../../../protocol/bytes.ts';
import { totalOf } from '../../../protocol/cash/amounts.ts';
import { type CoinKey, coinKey, type Keyring, requireLive } from '../../../protocol/cash/keys.ts';
import {
  type Answered,
  type AnswerRequest,
  type Opened,
  SESSION_MS,
} from '../../../protocol/cash/messages.ts';
import { asRefusal, Refusal } from '../../../protocol/errors.ts';
import { type Account, post } from '../../store/cash/accounts.ts';
import { countCoins, type KeyCount, lockKeys } from '../../store/cash/keys.ts';
import {
  type Answer,
  accountsInSession,
  findAnswers,
  findSessions,
  insertAnswers,
  replaceSessions,
} from '../../store/cash/sessions.ts';
import { atomically } from '../../store/open.ts';
import { type Caller, lockAccount, requireFunds } from './accounts.ts';
import type { Bank } from './bank.ts';
import { requireRunning } from './halts.ts';
import type { Nonces } from './nonces.ts';

export interface Replica {
  bank: Bank;
  nonces: Nonces;
  url: string;
}

function roundKeys(keys: Keyring, kids: string[]): CoinKey[] {
  if (new Set(kids).size === kids.length) return kids.map((kid) => coinKey(keys, kid));
  throw new Refusal('bad_request', 'a round holds one coin under each key');
}

function requireIssuable(bank: Bank, account: Account, coins: CoinKey[], counts: KeyCount[]): void {
  for (const key of coins) requireLive(key, 'withdrawEnd', bank.today());
  requireRunning(counts);
  requireFunds(account, totalOf(coins), coins[0]?.currency ?? '');
}

/** Starts a round, and ends the account's earlier one before the new openings are known. */
export async function openRound(
  { bank, nonces, url }: Replica,
  { keys, account: { id, identity } }: Caller<unknown>,
  kids: string[],
): Promise<Opened> {
  const { store, config, now } = bank.context;
  const coins = roundKeys(keys, kids);
  const sid = toHex(randomBytes(32));
  await atomically(store, async (tx) => {
    const counts = await lockKeys(tx, kids);
    requireIssuable(bank, await lockAccount(tx, id), coins, counts);
    const holders = config.cash.serial === 'key' ? await accountsInSession(tx, kids, now()) : [];
    if (holders.some((holder) => holder !== id)) {
      throw new Refusal('busy', 'the bank is signing coins for someone else; try again', 1);
    }
    const expires = Math.floor(now()) + SESSION_MS;
    const rows = kids.map((kid) => ({ account: id, kid, sid, replica: url, expires }));
    await replaceSessions(tx, id, rows);
  });
  const secrets = concat(await Promise.all(kids.map(bank.secret)));
  const opened = openSessions(secrets, fromHex(identity));
  secrets.fill(0);
  const sessions = new Map(opened.map((session, index) => [kids[index] as string, session]));
  nonces.keep(id, { sid, sessions });
  const openings = opened.map((session) => toHex(session.opening()));
  return { sid, replica: url, openings };
}

function repeatAnswers(given: Answer[], { challenges }: AnswerRequest): string[] {
  const answers = challenges.flatMap(
    ({ kid, challenge }) =>
      given.find((row) => row.kid === kid && row.challenge === challenge)?.answer ?? [],
  );
  if (answers.length === challenges.length) return answers;
  throw new Refusal('conflict', 'this session has answered other challenges');
}

/** The answers, once the debit is committed; or why the session has ended with no debit. */
function settle(
  { bank, nonces, url }: Replica,
  { request, keys }: Caller<AnswerRequest>,
): Promise<{ answers: string[]; isRepeat: boolean } | { ended: string }> {
  const { sid, account, challenges } = request;
  const kids = challenges.map(({ kid }) => kid);
  const coins = roundKeys(keys, kids);
  return atomically(bank.context.store, async (tx) => {
    const counts = await lockKeys(tx, kids);
    const holder = await lockAccount(tx, account);
    const given = await findAnswers(tx, account, sid);
    if (given.length > 0) return { answers: repeatAnswers(given, request), isRepeat: true };

    const open = await findSessions(tx, account, sid);
    const [session] = open;
    if (!session) return { ended: 'it expired, or a newer one replaced it' };
    const isLive = bank.context.now() < session.expires;
    if (isLive && session.replica !== url) {
      throw new Refusal(
        'wrong_replica',
        `the session is held by the replica at ${session.replica}`,
      );
    }
    await replaceSessions(tx, account, []);
    if (!isLive) return { ended: 'it expired' };
    if (!kids.every((kid) => open.some((row) => row.kid === kid))) {
      return { ended: 'it was opened for other keys' };
    }
    try {
      requireIssuable(bank, holder, coins, counts);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { ended: error.message };
    }

    const rows = nonces.take(account, sid, ({ sessions }) =>
      challenges.map(({ kid, challenge }): Answer => {
        const answer = toHex((sessions.get(kid) as SigningSession).answer(fromHex(challenge)));
        return { sid, kid, account, challenge, answer, reclaimed: 0 };
      }),
    );
    if (!rows) return { ended: 'the bank no longer has its nonce' };
    await insertAnswers(tx, rows);
    await countCoins(tx, 'issued', kids);
    const cents = -totalOf(coins);
    await post(tx, { kind: 'withdrawal', reference: sid, account, cents, day: bank.today() });
    return { answers: rows.map(({ answer }) => answer), isRepeat: false };
  });
}

export async function answerRound(
  replica: Replica,
  caller: Caller<AnswerRequest>,
): Promise<Answered> {
  const settled = await settle(replica, caller);
  if ('ended' in settled) {
    throw new Refusal('session_ended', `the withdrawal ended with no debit: ${settled.ended}`);
  }
  const { answers, isRepeat } = settled;
  const { next } = caller.request;
  // A replayed request must not end a live session, nor one account keep a key to itself.
  if (!next || isRepeat || replica.bank.context.config.cash.serial === 'key') {
    return { answers, next: null };
  }
  try {
    return { answers, next: await openRound(replica, caller, next) };
  } catch (error) {
    if (asRefusal(error)) return { answers, next: null };
    throw error;
  }
}
