// The one transaction that counts a verified group: its tags, its sum and its verdicts, or nothing.
import * as core from '#core/node.js';
import { toHex } from '../../protocol/bytes.ts';
import type { Rules } from '../../protocol/manifest.ts';
import { atomically, type Store } from '../store/open.ts';
import {
  deleteIfEmpty,
  growBatch,
  insertBallots,
  type Lane,
  lockLane,
} from '../store/open-batches.ts';
import { refusedByTrustees } from '../store/spent.ts';
import { storeVerdicts, type Tie, tieTokens, type Verdict } from '../store/tokens.ts';

export interface Tied {
  nonce: Uint8Array;
  /** The hash of the whole upload. */
  upload: Uint8Array;
}

export interface Valid extends Tied {
  ballot: Uint8Array;
  tag: Uint8Array;
  key: Uint8Array;
}

export interface VerifiedGroup {
  lane: Lane;
  rules: Rules;
  valid: Valid[];
  /** The sum of `valid`. */
  sum: Uint8Array;
  refused: (Tied & Verdict)[];
}

const REPEATED_KEY: Verdict = {
  verdict: 'repeated_key',
  detail: 'another ballot of this epoch has the same K',
};

/** Returns the group's ties, each with the verdict that is now on disk. */
export function commitGroup(store: Store, group: VerifiedGroup, today: number): Promise<Tie[]> {
  const { lane, valid, refused } = group;
  return atomically(store, async (tx) => {
    // Another replica may have got the same bytes and judged them first. Its verdict stands.
    const ties = await tieTokens(tx, lane, [...valid, ...refused]);
    const unjudged = new Set(ties.filter((tie) => !tie.verdict).map((tie) => toHex(tie.nonce)));
    const isUnjudged = ({ nonce }: Tied): boolean => unjudged.has(toHex(nonce));

    const barred = await refusedByTrustees(tx, lane, valid);
    const countable = valid.filter((ballot) => isUnjudged(ballot) && !barred.has(ballot));
    const counted = await fillBatches(tx, group, countable, today);
    const verdictOf = (ballot: Valid): Verdict =>
      counted.has(ballot)
        ? { verdict: 'accepted', detail: toHex(ballot.key) }
        : (barred.get(ballot) ?? REPEATED_KEY);
    const judged = [...valid.map((ballot) => ({ ...ballot, ...verdictOf(ballot) })), ...refused]
      .filter(isUnjudged)
      .map(({ nonce, upload, verdict, detail }) => {
        return { manifest: lane.manifest, day: lane.day, nonce, upload, verdict, detail };
      });
    await storeVerdicts(tx, judged);
    return [...ties.filter((tie) => tie.verdict), ...judged];
  });
}

/** Puts ballots in the lane's batch, and what does not fit in the next. Returns those counted. */
async function fillBatches(
  tx: Store,
  group: VerifiedGroup,
  ballots: Valid[],
  today: number,
): Promise<Set<Valid>> {
  const { lane, rules } = group;
  const { manifest, day, bucket } = lane;
  const counted = new Set<Valid>();
  const waiting = firstOfEachKey(ballots);
  while (waiting.length > 0) {
    const batch = await lockLane(tx, lane, today);
    const fitting = waiting.splice(0, rules.maxBatch - batch.ballots);
    const rows = fitting.map(({ key, tag }) => ({
      manifest,
      key,
      batch: batch.id,
      day,
      bucket,
      tag,
    }));
    const inserted = new Set((await insertBallots(tx, rows)).map(toHex));
    const added = fitting.filter(({ key }) => inserted.has(toHex(key)));
    if (added.length === 0) {
      await deleteIfEmpty(tx, batch.id);
      continue;
    }
    const sum = await sumOfPart(group, added);
    await growBatch(tx, batch, { ballots: added.length, sum }, rules.maxBatch);
    for (const ballot of added) counted.add(ballot);
  }
  return counted;
}

function firstOfEachKey(ballots: Valid[]): Valid[] {
  const keys = ballots.map(({ key }) => toHex(key));
  return ballots.filter(({ key }, index) => keys.indexOf(toHex(key)) === index);
}

/** Nearly always the part is the whole. If not, this adds or subtracts, whichever is less work. */
async function sumOfPart({ rules, valid, sum }: VerifiedGroup, part: Valid[]): Promise<Uint8Array> {
  const rest = valid.filter((ballot) => !part.includes(ballot));
  if (rest.length === 0) return sum;
  const sums = (ballots: Valid[]): Uint8Array[] =>
    ballots.map(({ ballot }) => core.ballotSum(rules, ballot));
  return part.length <= rest.length
    ? core.addSums(rules, sums(part))
    : core.addSums(rules, [sum], sums(rest));
}
