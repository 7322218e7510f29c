// A second implementation, from docs/cash-protocol.md, that shares no code with the core.
import { createHash } from 'node:crypto';
import { ed25519, ristretto255, ristretto255_hasher } from '@noble/curves/ed25519.js';

export const { Point } = ristretto255;
export const { Fn, BASE: G } = Point;

export const bytes = (hex) => Buffer.from(hex, 'hex');
export const hex = (data) => Buffer.from(data).toString('hex');
export const point = (data) => Point.fromBytes(data);
export const number = (data) => BigInt(`0x${hex(Buffer.from(data).reverse())}`);
export const le = (scalar) => bytes(scalar.toString(16).padStart(64, '0')).reverse();
export const times = (scalar, base) => base.multiplyUnsafe(Fn.create(scalar));
export const sum = (...points) => points.reduce((one, other) => one.add(other));

/** Cuts bytes into fields of 32. */
export function words(data) {
  return Array.from({ length: data.length / 32 }, (_, at) => data.subarray(32 * at, 32 * at + 32));
}

function wide(label, ...fields) {
  const hash = createHash('sha512');
  for (const field of [Buffer.from(`blindtab/cash/v1/${label}`), ...fields]) {
    const data = field instanceof Point ? field.toBytes() : field;
    hash.update(le(BigInt(data.length)).subarray(0, 8)).update(data);
  }
  return hash.digest();
}

export const id = (...input) => wide(...input).subarray(0, 32);
export const H = (...input) => Fn.create(number(wide(...input)));
export const [G1, G2] = ['G1', 'G2'].map((label) => ristretto255_hasher.deriveToCurve(wide(label)));

function signedBytes(purpose, message) {
  const sha256 = (data) => createHash('sha256').update(data).digest();
  return Buffer.concat([Buffer.from('blindtab/signature/v1'), sha256(purpose), sha256(message)]);
}

function isSigned(key, purpose, data) {
  return ed25519.verify(data.subarray(-64), signedBytes(purpose, data.subarray(0, -64)), key);
}

export function account(secret) {
  const u = H('u', secret);
  const I = times(u, G1);
  return { u, I, M: I.add(G2), name: ed25519.getPublicKey(id('login', secret)) };
}

/** A registration of any I under the login key of `secret`, proved as if I = u·G1. */
export function register(secret, bank, I, u) {
  const [k, { name }] = [H('k', secret), account(secret)];
  const e = H('register', bank, name, I, times(k, G1));
  const body = Buffer.concat([
    Buffer.of(1),
    bank,
    name,
    I.toBytes(),
    le(e),
    le(Fn.create(k + e * u)),
  ]);
  const signature = ed25519.sign(signedBytes('cash registration', body), id('login', secret));
  return Buffer.concat([body, signature]);
}

export function isRegistration(data) {
  const [bank, name, I, e, z] = words(data.subarray(1, 161));
  const commitment = sum(times(number(z), G1), times(-number(e), point(I)));
  return (
    isSigned(name, 'cash registration', data) &&
    number(e) === H('register', bank, name, I, commitment)
  );
}

/** The wallet's whole side of a withdrawal, given its random values and the bank's messages. */
export function withdraw({ key, M, opening, seed, beta, spendKey, answer }) {
  const [Z, a, b] = words(opening).map(point);
  const [x1, x2] = words(spendKey).map(number);
  const [s, alpha] = [H('s', seed), H('alpha', seed)];
  const [A, B] = [times(s, M), sum(times(x1, G1), times(x2, G2))];
  const face = [id('key', key), ...[A, B, times(s, Z)].map((one) => one.toBytes())];
  const c = H(
    'coin',
    ...face,
    sum(times(alpha, a), times(beta, G)),
    sum(times(s * alpha, b), times(beta, A)),
  );
  const r = Fn.create(alpha * number(answer) + beta);
  return { challenge: le(Fn.div(c, alpha)), coin: Buffer.concat([...face, le(c), le(r)]) };
}

export function isCoin(key, coin) {
  const [kid, A, B, Z, c, r] = words(coin);
  const commitment = (base, power) => sum(times(number(r), base), times(-number(c), point(power)));
  const expected = H(
    'coin',
    kid,
    A,
    B,
    Z,
    commitment(G, key.subarray(0, 32)),
    commitment(point(A), Z),
  );
  return kid.equals(id('key', key)) && !point(A).is0() && number(c) === expected;
}

export const coinId = (coin) => id('coin id', ...words(coin).slice(0, 3));

export function readBill(bill) {
  const [offer, salt, context] = [
    bill.subarray(0, 200),
    bill.subarray(200, 232),
    bill.subarray(232),
  ];
  const isValid =
    isSigned(offer.subarray(33, 65), 'cash offer', offer) &&
    offer.subarray(104, 136).equals(id('context', salt, context));
  return { isValid, id: id('offer', offer.subarray(0, 136)), amount: offer.readUInt32LE(65) };
}

/** Pays a bill with `{ coin, seed, spendKey }`s. */
export function pay(u, bill, held) {
  const coins = held.toSorted((one, other) => coinId(one.coin).compare(coinId(other.coin)));
  const paymentId = id(
    'payment',
    readBill(bill).id,
    Buffer.concat(coins.map(({ coin }) => coinId(coin))),
  );
  const paid = coins.flatMap(({ coin, seed, spendKey }) => {
    const [x1, x2] = words(spendKey).map(number);
    const ds = H('pay', paymentId, coinId(coin)) * H('s', seed);
    return [coin, le(Fn.create(ds * u + x1)), le(Fn.create(ds + x2))];
  });
  const payment = Buffer.concat([Buffer.of(1, coins.length), bill.subarray(0, 200), ...paid]);
  return { id: paymentId, payment };
}

/** (r1, r2) for this coin, if they lie on its line. */
export function response(payment, paymentId, coin) {
  const [, A, B, , , , r1, r2] = words(payment.subarray(payment.indexOf(coin)).subarray(0, 256));
  const d = H('pay', paymentId, coinId(coin));
  const isOnLine = sum(times(number(r1), G1), times(number(r2), G2)).equals(
    sum(times(d, point(A)), point(B)),
  );
  return isOnLine ? [number(r1), number(r2)] : null;
}
