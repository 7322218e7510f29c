// Amounts of money as people write them, read into micros with no floating point.

import { BadCell, quote } from '../../../host/cells.ts';
import { decimalOf, MAX_AMOUNT, UNIT } from '../../../protocol/money.ts';

export type DecimalMark = '.' | ',';

const AMOUNT = /^([^\d.,]*?) ?([\d.,][\d.,' ]*?) ?([^\d.,' ][^\d]*)?$/;
/** 1,234 and 1.234, which differ a thousandfold from one country to the next. */
const EITHER_WAY = /^[1-9]\d{0,2}[.,]\d{3}$/;
const SPELLINGS: Record<DecimalMark, RegExp> = {
  '.': /^(\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?$/,
  ',': /^(\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,(\d*))?$/,
};
const CURRENCIES = new Set(Intl.supportedValuesOf('currency'));

function split(text: string): { digits: string; unit: string } {
  const tidy = text
    .slice(0, 60)
    .normalize('NFKC')
    .replace(/^\d(?:[.,]\d+)?e[+-]?\d\d?$/i, (power) => Number(power.replace(',', '.')).toFixed(7))
    .replace(/\s+/g, ' ')
    .replaceAll('’', "'")
    .replace(/^\+/, '');
  const [, before = '', digits = '', after = ''] = tidy.match(AMOUNT) ?? [];
  return { digits, unit: (before + after).trim() };
}

function marksThatFit(digits: string): DecimalMark[] {
  return (['.', ','] as const).filter((mark) => SPELLINGS[mark].test(digits));
}

/** The decimal mark that these amounts prove, or null if they prove none or both. */
export function decimalMarkOf(texts: Iterable<string>): DecimalMark | null {
  const proven = new Set<DecimalMark>();
  for (const text of texts) {
    const [mark, other] = marksThatFit(split(text).digits);
    if (mark && !other && !/\de/i.test(text)) proven.add(mark);
  }
  return proven.size === 1 ? ([...proven][0] ?? null) : null;
}

/** `currency` is the network's, or null when a file is checked without one. */
export function readAmount(
  text: string,
  fileMark: DecimalMark | null,
  currency: string | null,
): number {
  const { digits, unit } = split(text);
  if (/[-−(]/.test(unit)) throw new BadCell(`${quote(text)} is negative; give an amount above 0`);
  const fitting = /\d/.test(digits) ? marksThatFit(digits) : [];
  const isUnit = /^(?:[A-Z]{0,3}\p{Sc}|kr\.?|zł|Kč|Fr\.?)?$/u.test(unit);
  if (fitting.length === 0 || !(isUnit || CURRENCIES.has(unit.toUpperCase()))) {
    throw new BadCell(`${quote(text)} is not an amount; write a number such as 2.50`);
  }
  if (unit && currency && !namesOf(currency).includes(unit.toUpperCase())) {
    throw new BadCell(
      `${quote(text)} is not in ${currency}; convert it to this network's currency`,
    );
  }

  const mark = EITHER_WAY.test(digits) ? fileMark : fitting[0];
  if (!mark) {
    throw new BadCell(
      `${quote(text)} is ambiguous; write ${digits.replace(/\D/, '')} if you mean thousands, or ${digits.replace(',', '.')}0 if you mean decimals`,
    );
  }
  const [, whole = '', fraction = ''] = digits.match(SPELLINGS[mark]) ?? [];
  // Spreadsheets write 0.33 as 0.33000000000000002, so the seventh decimal rounds.
  const tenths = Number(fraction.padEnd(7, '0').slice(0, 7));
  const micros = Number(whole.replace(/\D/g, '')) * UNIT + Math.floor((tenths + 5) / 10);
  if (micros > MAX_AMOUNT) {
    throw new BadCell(`${quote(text)} is too large; the limit is ${decimalOf(MAX_AMOUNT)}`);
  }
  return micros;
}

const names = new Map<string, string[]>();

/** A currency's code and signs, such as USD, $ and US$. */
function namesOf(currency: string): string[] {
  const signs =
    names.get(currency) ??
    (['code', 'symbol', 'narrowSymbol'] as const).flatMap((currencyDisplay) =>
      new Intl.NumberFormat('en-001', { style: 'currency', currency, currencyDisplay })
        .formatToParts(1)
        .filter(({ type }) => type === 'currency')
        .map(({ value }) => value.toUpperCase()),
    );
  names.set(currency, signs);
  return signs;
}
