// The wallet's side of a withdrawal. A round is on disk before its challenges are sent, and they are
// sent again until the bank answers them or says that it never will.
import { fromHex, toHex } from '../../protocol/bytes.ts';
import { checkAmount, formatCents, totalOf } from '../../protocol/cash/amounts.ts';
import { bankAt } from '../../protocol/cash/bank.ts';
import { coinKey, issuingKey } from '../../protocol/cash/keys.ts';
import type { Answered, Opened } from '../../protocol/cash/messages.ts';
import { asRefusal, Refusal } from '../../protocol/errors.ts';
import { retry } from '../../protocol/remote.ts';
import { dayOf, HOUR_MS } from '../../protocol/time.ts';
import { inRounds, STOCK, split, topUp } from './change.ts';
import type { Member } from './holder.ts';
import { spendable } from './pay.ts';
import type { HeldCoin, PendingRound, Purse, WalletParts } from './purse.ts';

const TRIES = 3;

function blind(
  { core }: WalletParts,
  member: Member,
  kids: string[],
  opened: Opened,
): PendingRound {
  const identity = core.accountIdentity(member.secret);
  const coins = kids.map((kid, index) => {
    const opening = fromHex(opened.openings[index] ?? '');
    const blinded = core.blindCoin(coinKey(member.keys, kid).bytes, identity, opening);
    const { challenge, draft, spendKey } = blinded;
    return { kid, challenge: toHex(challenge), draft: toHex(draft), spendKey: toHex(spendKey) };
  });
  return { sid: opened.sid, replica: opened.replica, coins };
}

/** A bank may send a wallet to its own host or one under it, and nowhere else. */
function isReplicaOf(bank: string, replica: string): boolean {
  if (!URL.canParse(replica)) return false;
  const [home, other] = [new URL(bank), new URL(replica)];
  return other.protocol === home.protocol && `.${other.hostname}`.endsWith(`.${home.hostname}`);
}

async function send(
  parts: WalletParts,
  { bank, keys, secret, url }: Member,
  { sid, replica, coins }: PendingRound,
  next?: string[],
): Promise<Answered> {
  const request = {
    sid,
    challenges: coins.map(({ kid, challenge }) => ({ kid, challenge })),
    next,
  };
  try {
    return await bank.answer(keys, secret, request);
  } catch (error) {
    if (asRefusal(error)?.code !== 'wrong_replica') throw error;
    if (!isReplicaOf(url, replica))
      throw new Refusal('busy', 'the bank lost track; try again soon');
    return bankAt({ ...parts, url: replica }).answer(keys, secret, request);
  }
}

/** Turns a pending round into coins, or drops it if the bank has ended it with no debit. */
async function settle(
  parts: WalletParts,
  member: Member,
  round: PendingRound,
  next?: string[],
): Promise<Answered | Refusal> {
  const { core, purse } = parts;
  const end = (coins: HeldCoin[]): Promise<void> =>
    purse.update((state) => {
      state.pending = state.pending.filter(({ sid }) => sid !== round.sid);
      state.coins.push(...coins.filter(({ id }) => !state.coins.some((held) => held.id === id)));
    });
  let reply: Answered;
  try {
    reply = await retry(() => send(parts, member, round, next));
  } catch (error) {
    const refusal = asRefusal(error);
    if (refusal?.code !== 'session_ended') throw error;
    await end([]);
    return refusal;
  }
  const identity = core.accountIdentity(member.secret);
  const coins = round.coins.map(({ kid, draft, spendKey }, index): HeldCoin => {
    const [key, answer] = [coinKey(member.keys, kid).bytes, fromHex(reply.answers[index] ?? '')];
    const { id, coin, seed } = core.finishCoin(key, identity, fromHex(draft), answer);
    const state = spendKey ? 'ready' : 'restored';
    return { id: toHex(id), kid, coin: toHex(coin), seed: toHex(seed), spendKey, state };
  });
  await end(coins);
  return reply;
}

async function withdrawValues(parts: WalletParts, member: Member, values: number[]): Promise<void> {
  const { bank, keys, secret } = member;
  const rounds = inRounds(values).map((round) =>
    round.map((value) => issuingKey(keys, value, dayOf(parts.now())).kid),
  );
  let opened: Opened | null = null;
  for (const [index, kids] of rounds.entries()) {
    for (let tries = 1; ; tries++) {
      opened ??= await retry(() => bank.open(keys, secret, kids));
      const round = blind(parts, member, kids, opened);
      await parts.purse.update(({ pending }) => pending.push(round));
      const reply = await settle(parts, member, round, rounds[index + 1]);
      opened = reply instanceof Refusal ? null : reply.next;
      if (!(reply instanceof Refusal)) break;
      if (tries === TRIES) throw reply;
    }
  }
}

/** Finishes what an earlier run left, and then runs `work` while no other tab withdraws. */
function afterPending<T>(parts: WalletParts, work: (member: Member) => Promise<T>): Promise<T> {
  return parts.shelf.lock('cash-withdrawal', async () => {
    const member = await parts.holder.refreshKeys();
    for (const round of (await parts.purse.read()).pending) await settle(parts, member, round);
    return work(member);
  });
}

export function resume(parts: WalletParts): Promise<void> {
  return afterPending(parts, async () => {});
}

export async function withdraw(parts: WalletParts, amount: number): Promise<void> {
  checkAmount(amount);
  await afterPending(parts, async (member) => {
    const { balance } = await parts.holder.refreshBalance();
    if (balance < amount) {
      const held = formatCents(balance, member.keys.currency);
      throw new Refusal('insufficient_funds', `the account holds only ${held}`);
    }
    const held = spendable(await parts.purse.read(), member.keys, parts.now());
    await withdrawValues(
      parts,
      member,
      split(
        held.map(({ value }) => value),
        amount,
      ),
    );
    await parts.holder.refreshBalance();
  });
}

function randomFraction(): number {
  return (crypto.getRandomValues(new Uint32Array(1))[0] ?? 0) / 2 ** 32;
}

/** One hour to two days away, so that the time says nothing about a purchase. */
export function nextRefill(limit: number, time: number): Purse['refill'] {
  return { limit, at: time + HOUR_MS * (1 + 47 * randomFraction()) };
}

/** A spare coin here and there, at random, keeps a refill from adding up to what was spent. */
export async function refillIfDue(parts: WalletParts): Promise<void> {
  const { purse, holder, now } = parts;
  if (((await purse.read()).refill?.at ?? Number.POSITIVE_INFINITY) > now()) return;
  await afterPending(parts, async (member) => {
    const state = await purse.read();
    if (!state.refill || state.refill.at > now()) return;
    const { balance, frozen } = await holder.refreshBalance();
    const held = spendable(state, member.keys, now());
    const room = (state.refill.limit - totalOf(held)) * (0.5 + randomFraction() / 2);
    const stock = (): number => STOCK + Math.round(randomFraction());
    const values = topUp(
      held.map(({ value }) => value),
      Math.min(balance, room),
      stock,
    );
    if (!frozen) await withdrawValues(parts, member, values);
    await purse.update((latest) => {
      latest.refill &&= nextRefill(latest.refill.limit, now());
    });
  });
}
