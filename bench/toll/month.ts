// One driver's month as in the paper: 2,400 tokens, of which half are heard and half returned.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { MAX_BATCH, type TollCore } from '../../protocol/toll/core.ts';
import { core } from '../../server/modules/toll/core.ts';
import { inChunks } from '../../server/store/chunks.ts';
import { type Issuer, START, timed } from './issuer.ts';

const TOKENS = 2400;
const position = { lat: 40.7061, lon: -73.9969 };

export interface MonthCost {
  /** Issuing, checking each frame alone, and checking the refund. */
  operatorMs: number;
  /** For each wallet core: asking, finishing, a frame for each token heard, and the refund. */
  walletMs: number[];
  /** Requests, replies and the refund. */
  bytes: number;
}

export async function month(
  { key, secret, signer }: Issuer,
  wallets: TollCore[],
): Promise<MonthCost> {
  const holder = { seed: randomBytes(32), account: 'A' };
  const cost: MonthCost = { operatorMs: 0, walletMs: [], bytes: 0 };

  /** Every core takes the step, and they must agree. */
  async function wallet<T>(step: (own: TollCore) => T): Promise<T> {
    const results: T[] = [];
    for (const [index, own] of wallets.entries()) {
      const [result, ms] = await timed(() => step(own));
      cost.walletMs[index] = (cost.walletMs[index] ?? 0) + ms;
      results.push(result);
      assert.deepEqual(result, results[0]);
    }
    return results[0] as T;
  }

  async function operator<T>(step: () => T | Promise<T>): Promise<T> {
    const [result, ms] = await timed(step);
    cost.operatorMs += ms;
    return result;
  }

  const proofs: Uint8Array[] = [];
  for (let first = 0; first < TOKENS; first += MAX_BATCH) {
    const count = Math.min(MAX_BATCH, TOKENS - first);
    const request = await wallet((own) => own.requestTokens(key, holder, first, count));
    const { reply } = await operator(() => signer.sign(holder.account, request));
    proofs.push(...(await wallet((own) => own.finishTokens(key, holder, first, count, reply))));
    cost.bytes += request.length + reply.length;
  }

  const tokens = proofs.map((proof, index) => ({ index, proof, time: START + 60 * index }));
  const hearings = await wallet((own) =>
    tokens.slice(0, TOKENS / 2).map(({ index, proof, time }) => {
      const frame = own.makeFrame(key, holder, index, proof, time, position);
      return { frame, time, position, priceClass: key.priceClass };
    }),
  );
  const heard = await operator(() =>
    hearings.flatMap((one) => core.checkFrames(key, secret, [one])),
  );
  assert(heard.every(({ verdict }) => verdict === 'ok'));

  const items = await wallet((own) => own.refundItems(key, holder, tokens.slice(TOKENS / 2)));
  for (const chunk of inChunks(items, MAX_BATCH)) {
    const checks = await operator(() => core.checkRefund(key, secret, holder.account, chunk));
    assert(checks.every(({ valid }) => valid));
    cost.bytes += chunk.reduce((sum, item) => sum + item.length, 0);
  }
  return cost;
}
