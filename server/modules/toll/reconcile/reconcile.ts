// The `spot` scheme's search for cheats: checks what was heard, matches it to photos, and fines.
import { toHex } from '../../../../protocol/bytes.ts';
import type { CaseKind, Exhibit } from '../../../../protocol/toll/cases.ts';
import { MAX_BATCH } from '../../../../protocol/toll/core.ts';
import { liveKey } from '../../../../protocol/toll/keys.ts';
import { monthName, monthOf } from '../../../../protocol/toll/terms.ts';
import { inChunks } from '../../../store/chunks.ts';
import { atomically, type Store } from '../../../store/open.ts';
import { listAccounts } from '../../../store/toll/accounts.ts';
import { casesAmong, moveCase } from '../../../store/toll/cases.ts';
import { ownersOf } from '../../../store/toll/holdings.ts';
import { listMonths } from '../../../store/toll/months.ts';
import { caseIdOf, decide, openCase } from '../cases.ts';
import { exhibitsOf, recordFindings, verifyReports } from '../hearing.ts';
import type { Toll } from '../toll.ts';
import {
  type Background,
  byTime,
  type Evidence,
  type Heard,
  type HeardRow,
  type Match,
  matcher,
  type Outcome,
  type Photo,
} from './match.ts';

/** Photos of one plate at one gantry that are this close show one passage, and get one case. */
const PASSAGE_SECONDS = 30;

const KINDS: Record<Exclude<Outcome, 'paid'>, CaseKind> = {
  unpaid: 'unpaid',
  conflict: 'conflict',
  unknown_plate: 'unknown_plate',
  review: 'unclear',
};

export interface Reconciled extends Match {
  photo: Photo;
  case?: string;
  /** What this run did about it. */
  action?: 'fined' | 'opened' | 'dismissed';
}

/** In order of time. Without `withCases` it opens and dismisses none. */
export async function reconcile(
  toll: Toll,
  evidence: Evidence,
  withCases: boolean,
): Promise<Reconciled[]> {
  const accounts = await listAccounts(toll.store);
  const match = matcher(evidence, {
    heard: await checkLog(toll, evidence.heard),
    registered: new Map(accounts.flatMap(({ plate, id }) => (plate ? [[plate, id]] : []))),
    plateless: new Set(accounts.flatMap(({ plate, id }) => (plate ? [] : id))),
    obstacle: await obstacles(toll),
    minConfidence: toll.settings.minConfidence,
  });
  const results = evidence.photos
    .toSorted(byTime)
    .map((photo): Reconciled => ({ photo, ...match(photo) }));
  if (!withCases) return results;

  // If one camera's photo of a passage is paid, so is the passage.
  const paid = new Set(results.filter(isPaid).map(({ photo }) => offenceOf(photo)));
  const cleared = new Set(
    results.filter((one) => isPaid(one) || offencesNear(one.photo).some((near) => paid.has(near))),
  );
  const accused = results.filter((result) => !result.isPending && !cleared.has(result));
  // Fines go first, so that a doubtful photo of the same passage does not take their place.
  for (const group of [accused.filter(isCheat), accused.filter((result) => !isCheat(result))]) {
    for (const chunk of inChunks(group, 50)) {
      await atomically(toll.store, async (tx) => {
        for (const result of chunk) await accuse(toll, tx, result);
      });
    }
  }
  for (const chunk of inChunks([...cleared])) await clear(toll, chunk);
  return results;
}

function isPaid({ outcome }: Match): boolean {
  return outcome === 'paid';
}

function isCheat({ outcome }: Match): boolean {
  return outcome === 'unpaid' || outcome === 'conflict';
}

function offenceOf({ gantry, plate, time }: Photo, shift = 0): string {
  return `photo ${gantry.name} ${plate} ${time + shift}`;
}

function offencesNear(photo: Photo): string[] {
  const reach = photo.plate ? PASSAGE_SECONDS : 0;
  return Array.from({ length: 2 * reach + 1 }, (_, i) => offenceOf(photo, i - reach));
}

/** Checks the frames, earliest first, against every token that any gantry or file has given. */
async function checkLog(toll: Toll, rows: readonly HeardRow[]): Promise<Heard[]> {
  const heard: Heard[] = rows.filter(({ frame }) => !frame);
  for (const chunk of inChunks(rows.filter(({ frame }) => frame).sort(byTime), MAX_BATCH)) {
    const findings = await verifyReports(
      toll,
      chunk.map(({ gantry, time, frame }) => ({
        gantry,
        sighting: { time, lane: 0, frames: [frame] },
      })),
    );
    await atomically(toll.store, (tx) => recordFindings(tx, findings));
    const owners = await ownersOf(
      toll.store,
      findings.flat().flatMap(({ token, mistimed }) => (token ?? mistimed)?.id ?? []),
    );
    for (const finding of findings.flat()) {
      const { mistimed } = finding;
      heard.push({
        gantry: finding.gantry,
        time: finding.sighting.time,
        account: finding.token && owners.get(toHex(finding.token.id)),
        conflict: finding.verdict === 'conflict' ? exhibitsOf(finding) : undefined,
        isRevoked: finding.reason === 'revoked_key',
        mistimed: mistimed && {
          account: owners.get(toHex(mistimed.id)),
          seconds: mistimed.seconds,
        },
      });
    }
  }
  return heard;
}

/** Where the operator does not know whose each token is, every honest car would look unpaid. */
async function obstacles(toll: Toll): Promise<Background['obstacle']> {
  const directory = await toll.directory();
  const states = new Map((await listMonths(toll.store)).map(({ month, state }) => [month, state]));
  return ({ time, gantry }) => {
    const month = monthOf(time);
    if (liveKey(directory, month, gantry.price_class)?.terms.scheme !== 'spot') {
      return `${monthName(month)} has no key of the spot scheme for this gantry`;
    }
    return states.get(month) === 'settled' ? `${monthName(month)} is settled` : undefined;
  };
}

/** An earlier case is found by its id, since a dismissed one has lost its plate and its gantry. */
async function accuse(toll: Toll, tx: Store, result: Reconciled): Promise<void> {
  const { photo, outcome, account, reason } = result;
  if (outcome === 'paid') return;
  const kind = KINDS[outcome];
  const exhibits: Exhibit[] = [{ type: 'note', text: reason }, ...(result.exhibits ?? [])];
  const [earlier] = await casesAmong(tx, offencesNear(photo).map(caseIdOf));
  result.case = earlier?.id ?? caseIdOf(offenceOf(photo));
  if (earlier) {
    // Better files have removed the doubt about a case that nobody has looked at yet.
    const change = { kind, account, exhibits: JSON.stringify(exhibits) };
    if (!isCheat(result) || !(await moveCase(tx, earlier.id, 'review', change))) return;
    await decide({ ...toll, store: tx }, earlier.id, { state: 'upheld' });
    result.action = 'fined';
    return;
  }
  const isNew = await openCase(toll, tx, {
    offence: offenceOf(photo),
    kind,
    time: photo.time,
    gantry: photo.gantry.name,
    plate: photo.plate || undefined,
    account,
    review: !isCheat(result),
    exhibits,
  });
  if (isNew) result.action = isCheat(result) ? 'fined' : 'opened';
}

/** A log that came late can show that an accused car paid. */
async function clear(toll: Toll, paid: Reconciled[]): Promise<void> {
  const byCase = new Map(paid.map((result) => [caseIdOf(offenceOf(result.photo)), result]));
  for (const { id, state } of await casesAmong(toll.store, [...byCase.keys()])) {
    if (state === 'upheld' || state === 'dismissed') continue;
    await decide(toll, id, { state: 'dismissed', note: 'A later log showed that the car paid.' });
    Object.assign(byCase.get(id) as Reconciled, { case: id, action: 'dismissed' });
  }
}
