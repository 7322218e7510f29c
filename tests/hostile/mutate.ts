// Damaged copies of good input. They follow BLINDTAB_FUZZ_SEED, and BLINDTAB_FULL=1 makes 20 times
// as many.
import { createHash } from 'node:crypto';

const SEED = process.env.BLINDTAB_FUZZ_SEED ?? '1';
export const SCALE = process.env.BLINDTAB_FULL ? 20 : 1;

/** Gives whole numbers below a limit, and items of a list. */
export function dice(label) {
  let count = 0;
  const below = (limit) =>
    createHash('sha256').update(`${SEED}/${label}/${count++}`).digest().readUInt32LE() % limit;
  return { below, pick: (items) => items[below(items.length)] };
}

const ODD_TEXT = [
  '',
  ' ',
  '\0',
  '\ud800',
  '"',
  "';--",
  '\r\n',
  '=1+1',
  '%',
  '../..',
  '__proto__',
  'constructor',
  '-1',
  '1e309',
  '9999-99-99',
  '0000-01-01',
  'x'.repeat(5000),
];
const ODD_NUMBERS = [0, -1, 2, 0.5, 2 ** 31, 2 ** 32, 2 ** 53 - 1, 1e308];
export const ODD_VALUES = [...ODD_TEXT, ...ODD_NUMBERS, null, true, [], [[]], [null], {}];

export function damageBytes(good, { below, pick }) {
  const bytes = Buffer.from(good);
  // Headers hold the versions and the lengths.
  const at = below(Math.max(1, below(2) ? bytes.length : Math.min(bytes.length, 16)));
  const [head, tail] = [bytes.subarray(0, at), bytes.subarray(at)];
  const span = Math.min(tail.length, pick([1, 4, 32]));
  return pick([
    () => head,
    () => Buffer.concat([head, tail.subarray(span)]),
    () => Buffer.concat([head, tail.subarray(0, span), tail]),
    () => Buffer.concat([head, Buffer.from(pick(ODD_TEXT)), tail]),
    () => bytes.fill(pick([0, 255]), at, at + span),
    () => bytes.fill(tail[0] ^ (1 << below(8)), at, Math.min(at + 1, bytes.length)),
  ])();
}

/** One field is replaced, dropped or damaged, also inside JSON or bytes that a string holds. */
export function damageValue(value, roll) {
  const { below, pick } = roll;
  const keys = value && typeof value === 'object' ? Object.keys(value) : [];
  if (keys.length > 0 && below(10) > 0) {
    const [key, copy] = [pick(keys), Array.isArray(value) ? [...value] : { ...value }];
    if (below(8) === 0) delete copy[key];
    else copy[key] = damageValue(value[key], roll);
    return copy;
  }
  if (typeof value === 'number' && below(4) > 0)
    return pick([...ODD_NUMBERS, value + 1, value - 1]);
  if (typeof value !== 'string' || below(4) === 0) return pick(ODD_VALUES);
  if (/^[[{]/.test(value)) return damageMessage(Buffer.from(value), roll).toString();
  const forms = ['hex', 'base64', 'base64url'];
  const form = forms.find((each) => Buffer.from(value, each).toString(each) === value) ?? 'utf8';
  return damageBytes(Buffer.from(value, form), roll).toString(form);
}

/** JSON mostly stays JSON, so that the damage gets past its parser. */
export function damageMessage(bytes, roll) {
  let value = null;
  try {
    value = JSON.parse(Buffer.from(bytes).toString());
  } catch {
    return damageBytes(bytes, roll);
  }
  if (roll.below(8) === 0) return damageBytes(bytes, roll);
  return Buffer.from(JSON.stringify(damageValue(value, roll)));
}
