// Judges what gantries heard: first each frame by itself, then against every token heard before.

import { groupBy } from '../../../host/group-by.ts';
import { fromBase64, toBase64 } from '../../../protocol/bytes.ts';
import type { Exhibit } from '../../../protocol/toll/cases.ts';
import type { Checked } from '../../../protocol/toll/core.ts';
import {
  bestVerdict,
  isTwoLanes,
  type Sighting,
  type Verdict,
} from '../../../protocol/toll/gantry.ts';
import { coreKey, keyOfFrame, type TollKey } from '../../../protocol/toll/keys.ts';
import { MAX_TOKENS } from '../../../protocol/toll/terms.ts';
import { inChunks } from '../../store/chunks.ts';
import type { Store } from '../../store/open.ts';
import type { GantryRow } from '../../store/toll/gantries.ts';
import { type Heard, insertHeard } from '../../store/toll/heard.ts';
import { countInMonth, takeBlock } from '../../store/toll/months.ts';
import { core } from './core.ts';
import type { Toll } from './toll.ts';

export interface Report {
  gantry: GantryRow;
  sighting: Sighting;
}

/** One frame of a report. */
export interface Finding extends Report {
  frame: Uint8Array;
  key: TollKey | undefined;
  verdict: Verdict;
  /** Why it is `invalid`. */
  reason: string;
  /** Of a frame that is sound in itself. */
  token?: { id: Uint8Array; time: number };
  /** Of a frame that is sound but for its time: how far that is from the gantry's. */
  mistimed?: { id: Uint8Array; seconds: number };
  /** The token's first frame, if it was heard before. */
  first?: Uint8Array;
}

/** Checks each report's frames, and reads no heard token. The slow part, so do it before a lock. */
export async function verifyReports(toll: Toll, reports: readonly Report[]): Promise<Finding[][]> {
  const directory = await toll.directory();
  const findings = reports.map(({ gantry, sighting }) =>
    sighting.frames.map((text): Finding => {
      const frame = fromBase64(text);
      const key = keyOfFrame(core, directory, frame);
      return { gantry, sighting, frame, key, verdict: 'invalid', reason: 'wrong_key' };
    }),
  );
  for (const [key, ofKey] of groupBy(findings.flat(), (finding) => finding.key)) {
    if (!key) continue;
    const secret = await toll.checkingSecret(key);
    const check = (some: Finding[], timeOf: (finding: Finding) => number): Checked[] =>
      core.checkFrames(
        coreKey(key.terms),
        secret,
        some.map((finding) => {
          const { lat, lon, price_class: priceClass } = finding.gantry;
          return {
            frame: finding.frame,
            time: timeOf(finding),
            position: { lat, lon },
            priceClass,
          };
        }),
      );
    for (const chunk of inChunks(ofKey, MAX_TOKENS)) {
      const checked = check(chunk, ({ sighting }) => sighting.time);
      for (const [index, { verdict, info }] of checked.entries()) {
        const finding = chunk[index] as Finding;
        if (info && !key.revoked) Object.assign(finding, { verdict: 'ok', token: info });
        else finding.reason = info ? 'revoked_key' : verdict;
      }
      // The wrong clock may be the gantry's.
      const untimely = chunk.filter(({ reason }) => reason === 'wrong_time');
      if (untimely.length === 0) continue;
      const again = check(untimely, ({ frame }) => core.readFrame(coreKey(key.terms), frame).time);
      for (const [index, { info }] of again.entries()) {
        const finding = untimely[index] as Finding;
        if (!info) continue;
        finding.mistimed = { id: info.id, seconds: Math.abs(info.time - finding.sighting.time) };
      }
    }
  }
  return findings;
}

/** Stores the new tokens, and changes the verdict on those that contradict their first frame. */
export async function recordFindings(tx: Store, findings: readonly Finding[][]): Promise<void> {
  const sound = findings.flat().filter(({ token }) => token);
  // Months are locked in order, so that two servers cannot wait for each other.
  const byKey = [...groupBy(sound, ({ key }) => key as TollKey)].sort(
    ([one], [other]) => one.terms.month - other.terms.month,
  );
  for (const [{ terms }, ofKey] of byKey) {
    const key = coreKey(terms);
    for (const chunk of inChunks(ofKey, MAX_TOKENS)) {
      const block = await takeBlock(tx, terms.month);
      // A settled month's list has been erased.
      if (block === null) break;
      const tokens = chunk.map(({ frame, token, gantry, sighting: { lane } }) => ({
        id: token?.id as Uint8Array,
        heard: { gantry: gantry.number, lane, packed: core.packFrame(key, frame) },
        recognise(heard: Heard) {
          const first = core.unpackFrame(key, heard.packed, frame);
          return first ? { ...heard, first } : undefined;
        },
      }));
      const matches = await insertHeard(tx, terms.month, block, tokens);
      await countInMonth(tx, terms.month, 'heard', matches.filter((match) => !match).length);

      for (const [index, match] of matches.entries()) {
        if (!match) continue;
        const finding = chunk[index] as Finding;
        const then = { lane: match.lane, time: core.readFrame(key, match.first).time };
        const now = { lane: finding.sighting.lane, time: finding.token?.time ?? 0 };
        finding.first = match.first;
        if (core.conflict(key, match.first, finding.frame) !== 'none') finding.verdict = 'conflict';
        else if (match.gantry === finding.gantry.number && isTwoLanes(then, now)) {
          finding.verdict = 'review';
        }
      }
    }
  }
}

export function verdictOn(findings: readonly Finding[]): Verdict {
  return bestVerdict(findings.map(({ verdict }) => verdict));
}

export function exhibitsOf({ frame, first, key, verdict, reason }: Finding): Exhibit[] {
  if (!first || !key) return [{ type: 'frame', frame: toBase64(frame), reason }];
  if (verdict === 'conflict') {
    return [{ type: 'conflict', kid: key.kid, first: toBase64(first), second: toBase64(frame) }];
  }
  return [
    { type: 'frame', frame: toBase64(first), reason: 'other_lane' },
    { type: 'frame', frame: toBase64(frame), reason: 'this_lane' },
  ];
}
