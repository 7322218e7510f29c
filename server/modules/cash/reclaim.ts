// After deposits end, the bank lists the coins that came back, and takes the others from their owners.
import * as core from '#core/cash.js';
import { fromHex, toHex } from '../../../protocol/bytes.ts';
import { coinKey, isReclaimable } from '../../../protocol/cash/keys.ts';
import {
  type Reclaimed,
  type ReclaimRequest,
  SPENT_PAGE,
} from '../../../protocol/cash/messages.ts';
import { Refusal } from '../../../protocol/errors.ts';
import { dateOf } from '../../../protocol/time.ts';
import { post } from '../../store/cash/accounts.ts';
import { countCoins, lockKeys } from '../../store/cash/keys.ts';
import { reclaimAnswer } from '../../store/cash/sessions.ts';
import { depositedCoins, findSpent, insertSpent } from '../../store/cash/spent.ts';
import { atomically } from '../../store/open.ts';
import { type Caller, lockAccount } from './accounts.ts';
import type { Bank } from './bank.ts';

/** One list for all of a period's denominations, so that asking shows nothing of what one holds. */
export async function spentPage(bank: Bank, period: number, after: string): Promise<string[]> {
  const kids = [...(await bank.keys()).coins.values()]
    .filter((key) => key.withdrawEnd === period && isReclaimable(key, bank.today()))
    .map(({ kid }) => kid);
  if (kids.length === 0) throw new Refusal('not_found', 'this period has no list of spent coins');
  return depositedCoins(bank.context.store, kids, after, SPENT_PAGE);
}

/** Each reclaim uses up one recorded withdrawal, so it goes on even under a stolen key. */
export function reclaim(
  bank: Bank,
  { request, keys, account: { id: account, identity } }: Caller<ReclaimRequest>,
): Promise<Reclaimed> {
  const day = bank.today();
  const coins = request.coins.map(({ coin, seed }) => {
    const key = coinKey(keys, coin.slice(0, 64));
    if (!isReclaimable(key, day)) {
      const when = `from ${dateOf(key.depositEnd)} to ${dateOf(key.reclaimEnd - 1)}`;
      const code = day < key.reclaimEnd ? 'too_early' : 'coin_expired';
      throw new Refusal(code, `a ${key.value}-cent coin can be reclaimed only ${when}`);
    }
    const found = core.checkReclaim(key.bytes, fromHex(identity), fromHex(coin), fromHex(seed));
    return { coin: toHex(found.id), challenge: toHex(found.challenge), kid: key.kid, key };
  });

  return atomically(bank.context.store, async (tx) => {
    await lockKeys(
      tx,
      coins.map(({ kid }) => kid),
    );
    await lockAccount(tx, account);
    const results: Reclaimed['results'] = [];
    for (const { coin, challenge, kid, key } of coins) {
      const [spent] = await findSpent(tx, [coin]);
      if (spent) {
        results.push(spent.payment === null ? 'reclaimed' : 'spent');
      } else if (await reclaimAnswer(tx, { account, kid, challenge })) {
        await insertSpent(tx, [{ coin, kid, payment: null }]);
        await countCoins(tx, 'reclaimed', [kid]);
        await post(tx, { kind: 'reclaim', reference: coin, account, cents: key.value, day });
        results.push('reclaimed');
      } else {
        results.push('unissued');
      }
    }
    return { results };
  });
}
