// Selling a pack of tokens. The charge and the reply are committed together.

import { fromBase64, toHex } from '../../../protocol/bytes.ts';
import { Refusal } from '../../../protocol/errors.ts';
import { decimalOf } from '../../../protocol/money.ts';
import { coreKey, type TollKey } from '../../../protocol/toll/keys.ts';
import { monthName, monthOf } from '../../../protocol/toll/terms.ts';
import { atomically, type Store } from '../../store/open.ts';
import { type AccountRow, lockAccount } from '../../store/toll/accounts.ts';
import { holdingOf, insertIssue, storedRequest } from '../../store/toll/holdings.ts';
import { post } from './accounts.ts';
import { core } from './core.ts';
import { createSigner } from './signer.ts';
import type { Toll } from './toll.ts';

export async function issue(
  toll: Toll,
  buyer: AccountRow,
  order: { kid: string; id: number; request: string },
): Promise<Uint8Array> {
  const key = await toll.key(order.kid);
  const { month, pack, price } = key.terms;
  const request = fromBase64(order.request);
  const name = { account: buyer.id, kid: key.kid, request_id: order.id };
  const body_hash = toHex(core.sha256(request));

  async function earlierReply(store: Store): Promise<Uint8Array | undefined> {
    const earlier = await storedRequest(store, name);
    if (!earlier || earlier.body_hash === body_hash) return earlier?.reply;
    throw new Refusal('conflict', `request ${order.id} was made before, with other tokens`);
  }

  const earlier = await earlierReply(toll.store);
  if (earlier) return earlier;
  if (core.requestCount(coreKey(key.terms), request) !== pack) {
    throw new Refusal('bad_token_request', `tokens are sold in packs of ${pack}`);
  }
  // Checked here too, so that a buyer who cannot pay costs no signatures.
  await checkSale(toll, toll.store, buyer, key);
  await (await toll.gate())?.require(buyer.id);
  const signer = createSigner(core, coreKey(key.terms), await toll.secret(key));
  const { reply, ids } = await signer.sign(buyer.id, request);

  return atomically(toll.store, async (tx) => {
    const locked = await lockAccount(tx, buyer.id);
    const raced = await earlierReply(tx);
    if (raced) return raced;
    await checkSale(toll, tx, locked, key);
    await insertIssue(tx, { ...name, month, body_hash, reply }, pack, ids);
    await post(toll, tx, {
      account: buyer.id,
      reference: `tokens ${key.kid} ${order.id}`,
      kind: 'tokens',
      month,
      tokens: pack,
      amount: -pack * price,
    });
    return reply;
  });
}

async function checkSale(
  { settings, seconds }: Toll,
  store: Store,
  buyer: AccountRow,
  { kid, terms, revoked }: TollKey,
): Promise<void> {
  const current = monthOf(seconds());
  const month = monthName(terms.month);
  if (revoked) throw new Refusal('forbidden', 'that key is revoked; fetch the key directory again');
  if (terms.month < current) throw new Refusal('month_closed', `${month} has ended`);
  if (terms.month > current + 1) throw new Refusal('too_early', `${month} is not on sale yet`);
  if (!buyer.plate) throw new Refusal('forbidden', 'the plate has moved to another account');

  const issued = (await holdingOf(store, { account: buyer.id, kid }))?.issued ?? 0;
  if (issued + terms.pack > settings.maxTokens) {
    throw new Refusal('forbidden', `an account may buy ${settings.maxTokens} such tokens a month`);
  }
  const cost = terms.pack * terms.price;
  if (buyer.billing === 'prepaid' && buyer.balance < cost) {
    throw new Refusal(
      'low_balance',
      `a pack costs ${decimalOf(cost)} ${settings.currency}, and the balance is ${decimalOf(buyer.balance)}`,
    );
  }
}
