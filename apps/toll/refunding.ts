// Handing back the unused tokens of a month that has closed.
import { toBase64 } from '../../protocol/bytes.ts';
import { asRefusal, Refusal } from '../../protocol/errors.ts';
import type { HeldToken } from '../../protocol/toll/core.ts';
import { REFUND, RETURN, type Refund, STATEMENT } from '../../protocol/toll/driver.ts';
import { coreKey, type TollKey } from '../../protocol/toll/keys.ts';
import { MAX_TOKENS, monthOf, secondsOf } from '../../protocol/toll/terms.ts';
import { fetchPack, missingPacks } from './buying.ts';
import { holdingIn, type Purse } from './purse.ts';
import { packName, readTokens, unusedIndices } from './wallet-state.ts';

export interface KeyRefund extends Refund {
  month: number;
  priceClass: string;
}

/** Claims every refund that is open. */
export async function claimRefunds(purse: Purse): Promise<KeyRefund[]> {
  const directory = await purse.directory.refresh();
  const claimed: KeyRefund[] = [];
  for (const { kid, state, issued, refunded } of (await purse.call(STATEMENT, {})).holdings) {
    const key = directory.keys.get(kid);
    // By the wallet's own clock: a token that is handed back must never be broadcast afterwards.
    if (!key || key.terms.month >= monthOf(secondsOf(purse.now()))) continue;
    if ((await purse.state.read()).holdings[kid]?.refund) continue;
    if (state !== 'refunding' && refunded === null) continue;

    const returned = refunded === null ? await handBack(purse, key, issued) : 0;
    const refund = await purse.call(REFUND, { kid, returned });
    const packs = await purse.state.update((wallet) => {
      const { packs } = holdingIn(purse.core, wallet, key);
      wallet.holdings[kid] = { packs: [], pending: null, used: [], current: null, refund };
      return packs;
    });
    for (const first of packs) await purse.shelf.put(packName(kid, first), null);
    claimed.push({ ...refund, month: key.terms.month, priceClass: key.terms.priceClass });
  }
  return claimed;
}

async function handBack(purse: Purse, key: TollKey, issued: number): Promise<number> {
  await recoverPacks(purse, key, issued);
  const { core, shelf } = purse;
  const wallet = await purse.state.read();
  const holding = holdingIn(core, wallet, key);
  const unused = new Set(unusedIndices(holding, key.terms.pack));
  const tokens: HeldToken[] = [];
  for (const first of holding.packs) {
    tokens.push(
      ...(await readTokens(shelf, key.kid, first)).filter(({ index }) => unused.has(index)),
    );
  }
  const items = core.refundItems(coreKey(key.terms), purse.holder(wallet), tokens).map(toBase64);

  let returned = 0;
  for (let start = 0; start === 0 || start < items.length; start += MAX_TOKENS) {
    const chunk = {
      kid: key.kid,
      restart: start === 0,
      items: items.slice(start, start + MAX_TOKENS),
    };
    ({ returned } = await purse.call(RETURN, chunk));
  }
  if (returned !== items.length) {
    throw new Refusal('bad_reply', `the operator took ${returned} of ${items.length} tokens`);
  }
  return returned;
}

/** Fetches packs that were paid for and never stored: a lost reply, or a purchase after a backup. */
async function recoverPacks(purse: Purse, key: TollKey, issued: number): Promise<void> {
  const { pack, scheme } = key.terms;
  const holding = holdingIn(purse.core, await purse.state.read(), key);
  let lacking = issued / pack - holding.packs.length;

  async function recover(first: number): Promise<boolean> {
    try {
      await fetchPack(purse, key, first);
      lacking--;
      return true;
    } catch (error) {
      if (asRefusal(error)?.code === 'month_closed' || key.revoked) return false;
      throw error;
    }
  }

  if (lacking > 0 && holding.pending !== null && (await recover(holding.pending))) {
    holding.packs = [...holding.packs, holding.pending].sort((one, other) => one - other);
  }
  // A pack that is used in part still has tokens to hand back.
  const used = holding.used.map(([from, to]): [number, number] => [from, to - (to % pack)]);
  for (const first of missingPacks(purse, key, { ...holding, used }, 0)) {
    if (lacking <= 0 || (!(await recover(first)) && scheme !== 'timed')) return;
  }
}
