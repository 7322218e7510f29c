// A key that would take back more coins than it issued has been stolen, or the store has lost
// withdrawals. It stops until the operator revokes it.
import { Refusal } from '../../../protocol/errors.ts';
import type { KeyCount } from '../../store/cash/keys.ts';

export function halted(kid: string): Refusal {
  return new Refusal('key_halted', `the bank has stopped the key ${kid}, which may be stolen`);
}

export function requireRunning(counts: KeyCount[]): void {
  const stopped = counts.find(({ state }) => state !== 'live');
  if (stopped) throw halted(stopped.kid);
}

/** The first key that has not issued enough to take these coins back. */
export function overdrawnKey(counts: KeyCount[], kids: string[]): string | undefined {
  return counts.find(
    ({ kid, issued, deposited, reclaimed }) =>
      deposited + reclaimed + kids.filter((one) => one === kid).length > issued,
  )?.kid;
}
