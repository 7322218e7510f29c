// Which coins to withdraw, and which to pay with. There is no change: new coins would name the payer.
import { DENOMINATIONS, MAX_COINS, totalOf } from '../../protocol/cash/amounts.ts';

/** With three of each denomination, any three prices in reach can be paid exactly. */
export const STOCK = 3;

/** Tops each denomination up to its `stock`, smallest first, as far as `budget` goes. */
export function topUp(
  held: readonly number[],
  budget: number,
  stock: () => number = () => STOCK,
): number[] {
  const values: number[] = [];
  let left = budget;
  for (const value of DENOMINATIONS) {
    const wanted = stock() - held.filter((one) => one === value).length;
    for (let count = 0; count < wanted && value <= left; count++) {
      values.push(value);
      left -= value;
    }
  }
  return values;
}

/** Exactly `amount`: what the stock lacks, and the rest in as few coins as possible. */
export function split(held: readonly number[], amount: number): number[] {
  const values = topUp(held, amount);
  let left = values.reduce((rest, value) => rest - value, amount);
  for (const value of DENOMINATIONS.toReversed()) {
    for (; value <= left; left -= value) values.push(value);
  }
  return values;
}

/** A round holds one coin of each denomination. */
export function inRounds(values: readonly number[]): number[][] {
  const rounds: number[][] = [];
  for (const value of values.toSorted((one, other) => one - other)) {
    const round = rounds.find((taken) => !taken.includes(value));
    if (round) round.push(value);
    else rounds.push([value]);
  }
  return rounds;
}

/**
 * The coins with the smallest sum that covers `amount`, or null. Among equals it takes the first.
 *
 * Each denomination divides the next, so taking the largest that fits finds an exact sum whenever
 * there is one. The best other sum is `amount` rounded up to its own smallest coin.
 */
export function chooseCoins<Coin extends { value: number }>(
  coins: readonly Coin[],
  amount: number,
): Coin[] | null {
  const largestFirst = coins.toSorted((one, other) => other.value - one.value);
  for (const unit of DENOMINATIONS) {
    const target = Math.ceil(amount / unit) * unit;
    const chosen: Coin[] = [];
    for (const coin of largestFirst) if (totalOf(chosen) + coin.value <= target) chosen.push(coin);
    if (totalOf(chosen) === target && chosen.length <= MAX_COINS) return chosen;
  }
  return null;
}
