// Getting back what expired unspent. Reclaiming shows the bank whose coin it is, so a bank that left
// a paid coin off its list could unmask the payer: only a coin that nobody has seen goes unasked.
import { MAX_COINS } from '../../protocol/cash/amounts.ts';
import { coinKey, isReclaimable } from '../../protocol/cash/keys.ts';
import { dayOf } from '../../protocol/time.ts';
import type { Member } from './holder.ts';
import type { HeldCoin, WalletParts } from './purse.ts';

function reclaimable(coins: HeldCoin[], { keys }: Member, today: number): HeldCoin[] {
  return coins.filter(({ kid }) => {
    const key = keys.coins.get(kid);
    return key && isReclaimable(key, today);
  });
}

/** Learns which of its old coins were deposited, without saying which it holds. */
async function checkSpent(parts: WalletParts, member: Member, shown: boolean): Promise<void> {
  const { purse, now } = parts;
  // A deposit may have been on its way at the last look, so look again before showing a coin.
  const states = ['ready', 'committed', 'restored', ...(shown ? ['unclaimed'] : [])];
  const open = reclaimable((await purse.read()).coins, member, dayOf(now())).filter(({ state }) =>
    states.includes(state),
  );
  const ids = new Set(open.map(({ id }) => id));
  const spent = new Set<string>();
  for (const period of new Set(open.map(({ kid }) => coinKey(member.keys, kid).withdrawEnd))) {
    for await (const page of member.bank.spent(period)) {
      for (const id of page) if (ids.has(id)) spent.add(id);
    }
  }
  await purse.update(({ coins }) => {
    for (const coin of coins.filter(({ id }) => ids.has(id))) {
      coin.spendKey = null;
      if (spent.has(coin.id)) coin.state = 'settled';
      else if (coin.state === 'committed' || coin.state === 'restored') coin.state = 'unclaimed';
    }
  });
}

/** Gives the cents that came back. With `shown`, also coins that are or may be in a payment. */
export async function reclaim(parts: WalletParts, member: Member, shown: boolean): Promise<number> {
  const { purse, now } = parts;
  await checkSpent(parts, member, shown);
  const due = reclaimable((await purse.read()).coins, member, dayOf(now())).filter(
    ({ state, spendKey }) => (state === 'ready' && !spendKey) || (shown && state === 'unclaimed'),
  );
  let cents = 0;
  for (let start = 0; start < due.length; start += MAX_COINS) {
    const batch = due.slice(start, start + MAX_COINS);
    const request = { coins: batch.map(({ coin, seed }) => ({ coin, seed })) };
    const { results } = await member.bank.reclaim(member.keys, member.secret, request);
    await purse.update(({ coins }) => {
      for (const coin of coins) {
        const result = results[batch.findIndex(({ id }) => id === coin.id)];
        if (result === 'reclaimed') cents += coinKey(member.keys, coin.kid).value;
        if (result === 'reclaimed') coin.state = 'reclaimed';
        if (result === 'spent') coin.state = 'settled';
      }
    });
  }
  return cents;
}

export function forgetExpired({ purse, now }: WalletParts, { keys }: Member): Promise<void> {
  const today = dayOf(now());
  return purse.update((state) => {
    // Only what is back at the bank: a wrong clock must not throw money away.
    state.coins = state.coins.filter(
      (coin) =>
        !['settled', 'reclaimed'].includes(coin.state) ||
        today < (keys.coins.get(coin.kid)?.depositEnd ?? 0),
    );
    state.payments = state.payments.filter(({ end }) => today < end);
  });
}
