// The ROS forgery (ePrint 2020/945), against anything that opens sessions and answers them.
import { pippenger } from '@noble/curves/abstract/curve.js';
import {
  account,
  bytes,
  Fn,
  G1,
  G2,
  H,
  hex,
  id,
  le,
  number,
  Point,
  point,
  times,
  words,
} from './reference.ts';

export const SESSIONS = 253;

/**
 * `open(i)` gives an opening and a function that answers a challenge, or gives null. The result is
 * a coin for each answer, and one more that no session signed, each with its secrets.
 */
export async function forge(secret, key, open) {
  const [kid, seed] = [id('key', key), Buffer.alloc(32)];
  const s = H('s', seed);
  const A = times(s, account(secret).M).toBytes();
  let [Z, B, x1] = [null, G2, 0n];
  // Only B differs between coins, and α = 1 and β = 0, which saves nearly all of the arithmetic.
  const draft = (a, sb) => {
    [B, x1] = [B.add(G1), x1 + 1n];
    const face = [kid, A, B.toBytes(), Z];
    return { face, c: H('coin', ...face, a, sb), spendKey: Buffer.concat([le(x1), le(1n)]) };
  };
  const finish = ({ face, c, spendKey }, r) => ({
    coin: Buffer.concat([...face, le(c), le(r)]),
    seed,
    spendKey,
  });

  const sessions = [];
  for (let i = 0; i < SESSIONS; i++) {
    const { opening, answer } = await open(i);
    const [z, a, b] = words(bytes(opening));
    Z ??= times(s, point(z)).toBytes();
    const sb = times(s, point(b));
    const drafts = [draft(a, sb.toBytes()), draft(a, sb.toBytes())];
    const rho = Fn.div(Fn.create(2n ** BigInt(i)), Fn.sub(drafts[1].c, drafts[0].c));
    sessions.push({ a: point(a), sb, drafts, rho, answer });
  }
  const weights = sessions.map(({ rho }) => rho);
  const combined = (name) =>
    pippenger(
      Point,
      sessions.map((session) => session[name]),
      weights,
    );
  const forged = draft(combined('a'), combined('sb'));
  const bits = sessions.reduce(
    (rest, { rho, drafts }) => Fn.sub(rest, Fn.mul(rho, drafts[0].c)),
    forged.c,
  );

  const signed = [];
  let r = 0n;
  for (const [i, { drafts, rho, answer }] of sessions.entries()) {
    const chosen = drafts[Number((bits >> BigInt(i)) & 1n)];
    const reply = await answer(hex(le(chosen.c)));
    if (reply === null) continue;
    signed.push(finish(chosen, number(bytes(reply))));
    r = Fn.add(r, Fn.mul(rho, number(bytes(reply))));
  }
  return { signed, forged: finish(forged, r) };
}
