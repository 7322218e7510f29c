// Taking back unused tokens. The heard ones are looked up only in the final commit, so that neither
// an earlier answer nor its timing tells a cheat which tokens are safe to hand back.

import { fromBase64, toBase64, toHex } from '../../../protocol/bytes.ts';
import { Refusal } from '../../../protocol/errors.ts';
import type { Exhibit } from '../../../protocol/toll/cases.ts';
import type { Refund } from '../../../protocol/toll/driver.ts';
import { coreKey, type TollKey } from '../../../protocol/toll/keys.ts';
import { monthName } from '../../../protocol/toll/terms.ts';
import { atomically, type Store } from '../../store/open.ts';
import { lockAccount } from '../../store/toll/accounts.ts';
import { caseById } from '../../store/toll/cases.ts';
import { findHeard, type Heard } from '../../store/toll/heard.ts';
import {
  type HoldingRow,
  holdingOf,
  insertReturned,
  takeAllReturned,
  updateHolding,
} from '../../store/toll/holdings.ts';
import { monthRow } from '../../store/toll/months.ts';
import { post } from './accounts.ts';
import { caseIdOf, openCase } from './cases.ts';
import { core } from './core.ts';
import { microsOf } from './settings.ts';
import type { Toll } from './toll.ts';

async function findHolding(store: Store, account: string, kid: string): Promise<HoldingRow> {
  const holding = await holdingOf(store, { account, kid });
  if (!holding) throw new Refusal('not_found', 'this account bought no tokens under that key');
  return holding;
}

async function checkRefundable(store: Store, { month, refunded }: HoldingRow): Promise<void> {
  const state = (await monthRow(store, month))?.state;
  const name = monthName(month);
  if (refunded !== null) throw new Refusal('conflict', `the refund for ${name} is final`);
  if (state === 'open') throw new Refusal('too_early', `refunds for ${name} are not open yet`);
  if (state === 'settled') throw new Refusal('month_closed', `refunds for ${name} have ended`);
}

/** Takes a chunk, and says how many distinct tokens of this account it has so far. */
export async function takeReturned(
  toll: Toll,
  account: string,
  chunk: { kid: string; restart: boolean; items: string[] },
): Promise<number> {
  const listed = await toll.key(chunk.kid);
  await checkRefundable(toll.store, await findHolding(toll.store, account, listed.kid));
  const items = chunk.items.map(fromBase64);
  const tokens = core
    .checkRefund(coreKey(listed.terms), await toll.checkingSecret(listed), account, items)
    .flatMap(({ id, valid }, at) =>
      valid ? { id, hex: toHex(id), item: items[at] as Uint8Array } : [],
    )
    .sort((one, other) => Buffer.compare(one.id, other.id));

  return atomically(toll.store, async (tx) => {
    await lockAccount(tx, account);
    const holding = await findHolding(tx, account, listed.kid);
    await checkRefundable(tx, holding);
    if (chunk.restart) await takeAllReturned(tx, holding);
    const before = chunk.restart ? { returned: 0, last_id: '' } : holding;
    const fresh = tokens
      .filter(({ hex }, at) => hex > before.last_id && hex !== tokens[at - 1]?.hex)
      .slice(0, holding.issued - before.returned);
    await insertReturned(tx, holding, before.returned, fresh);
    const returned = before.returned + fresh.length;
    await updateHolding(tx, holding, { returned, last_id: fresh.at(-1)?.hex ?? before.last_id });
    return returned;
  });
}

/** The evidence for each returned token that a gantry heard. */
async function heardAmongReturned(
  tx: Store,
  holding: HoldingRow,
  { kid, terms }: TollKey,
): Promise<Exhibit[]> {
  const tokens = (await takeAllReturned(tx, holding)).map(({ id, item }) => ({
    id,
    recognise({ packed }: Heard): Exhibit | undefined {
      const frame = core.unpackRefunded(coreKey(terms), packed, holding.account, item);
      return frame && { type: 'refund', kid, item: toBase64(item), frame: toBase64(frame) };
    },
  }));
  return (await findHeard(tx, terms.month, tokens)).filter((exhibit) => exhibit !== undefined);
}

/** Final, and gives the same answer again. `returned` guards against a chunk that went astray. */
export function commitRefund(
  toll: Toll,
  account: string,
  key: TollKey,
  returned?: number,
): Promise<Refund> {
  const { month, price } = key.terms;
  const offence = `refund ${account} ${key.kid}`;
  return atomically(toll.store, async (tx) => {
    const { plate } = await lockAccount(tx, account);
    const holding = await findHolding(tx, account, key.kid);
    let { refunded, fined } = holding;
    if (refunded === null || fined === null) {
      if (returned !== undefined && returned !== holding.returned) {
        throw new Refusal('conflict', `${holding.returned} tokens have come, not ${returned}`);
      }
      await checkRefundable(tx, holding);
      const exhibits = await heardAmongReturned(tx, holding, key);
      // Again after the search, so that a list that is being erased is never trusted.
      await checkRefundable(tx, holding);
      fined = exhibits.length;
      refunded = holding.returned - fined;
      await updateHolding(tx, holding, { refunded, fined, last_id: '' });
      const entry = { account, month, tokens: refunded, amount: refunded * price };
      await post(toll, tx, { ...entry, reference: `refund ${key.kid}`, kind: 'refund' });
      if (fined > 0) {
        await openCase(toll, tx, {
          ...{ offence, account, month, exhibits },
          kind: 'refund',
          time: toll.seconds(),
          plate: plate ?? undefined,
          review: false,
          fine: fined * microsOf(toll.settings.refundFine),
        });
      }
    }
    const fine = (await caseById(tx, caseIdOf(offence)))?.fine ?? 0;
    return { issued: holding.issued, refunded, amount: refunded * price, fined, fine };
  });
}
