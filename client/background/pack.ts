// Which waiting events one ballot carries. The oldest choose first, and what does not fit waits.
import type { Rules } from '../../protocol/manifest.ts';
import type { BallotLine } from '../api/activity.ts';
import type { AdEvent } from '../store/counting.ts';

const MAX_LINES = 32;
const MAX_VIEWS = 3;
/** ρ of zero-concentrated differential privacy, for one ballot against an empty one. */
const BUDGET = 1 / 8;

export interface Packed {
  lines: BallotLine[];
  waiting: AdEvent[];
  /** Their ad has no slot. */
  dropped: AdEvent[];
}

export function packEvents(
  queue: readonly AdEvent[],
  slots: ReadonlyMap<string, number>,
  rules: Rules,
): Packed {
  const lines = new Map<string, BallotLine>();
  const waiting: AdEvent[] = [];
  const dropped: AdEvent[] = [];
  let spent = 0;

  for (const event of queue) {
    const { ad } = event.label;
    if (!slots.has(ad)) {
      dropped.push(event);
      continue;
    }
    const before = lines.get(ad) ?? emptyLine(event);
    const after = lines.has(ad) || lines.size < MAX_LINES ? withEvent(before, event, rules) : null;
    const total = after ? spent - costOf(before, rules) + costOf(after, rules) : Infinity;
    if (after && total <= BUDGET) {
      lines.set(ad, after);
      spent = total;
    } else {
      waiting.push(event);
    }
  }
  return { lines: [...lines.values()], waiting, dropped };
}

function emptyLine({ label }: AdEvent): BallotLine {
  return {
    ...label,
    views: 0,
    firstView: false,
    reason: 'none',
    click: 'none',
    conversion: 'none',
  };
}

/** Null if the line has no room. `lean` counts neither firsts nor reasons. */
function withEvent(line: BallotLine, event: AdEvent, { layout }: Rules): BallotLine | null {
  const first = event.first && layout !== 'lean';
  if (event.kind !== 'view') {
    return line[event.kind] === 'none'
      ? { ...line, [event.kind]: first ? 'first' : 'repeat' }
      : null;
  }
  if (line.views === MAX_VIEWS || (first && line.firstView)) return null;
  const reason = line.views === 0 && layout !== 'lean' ? event.reason : line.reason;
  return { ...line, views: line.views + 1, firstView: line.firstView || first, reason };
}

/** Σ (count/σ)²/2 over the line's counters. Counters with no noise have no budget. */
function costOf(line: BallotLine, { viewSigma, flagSigma }: Rules): number {
  const flags = { none: 0, repeat: 1, first: 2 };
  const cost = (squares: number, sigma: number): number =>
    sigma > 0 ? squares / (2 * sigma ** 2) : 0;
  return (
    cost(line.views ** 2 + Number(line.firstView) + Number(line.reason !== 'none'), viewSigma) +
    cost(flags[line.click] + flags[line.conversion], flagSigma)
  );
}
