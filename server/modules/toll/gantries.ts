// Adding a gantry, and taking its numbered batches.

import { fromBase64, toHex } from '../../../protocol/bytes.ts';
import { Refusal } from '../../../protocol/errors.ts';
import { documentId } from '../../../protocol/signed.ts';
import type { CaseKind, Exhibit } from '../../../protocol/toll/cases.ts';
import { FRESH_SECONDS } from '../../../protocol/toll/driver.ts';
import type { Batch, Suspect, Verdict } from '../../../protocol/toll/gantry.ts';
import { liveKey } from '../../../protocol/toll/keys.ts';
import { monthOf, type Position } from '../../../protocol/toll/terms.ts';
import { atomically, type Store } from '../../store/open.ts';
import {
  type GantryRow,
  gantryByKey,
  insertGantry,
  listGantries,
  markBatch,
} from '../../store/toll/gantries.ts';
import { countInMonth, monthRow } from '../../store/toll/months.ts';
import { openCase } from './cases.ts';
import { core } from './core.ts';
import { exhibitsOf, type Finding, recordFindings, verdictOn, verifyReports } from './hearing.ts';
import type { Toll } from './toll.ts';

const MAX_GANTRIES = 0xffff;
/** A good token that is further off than this is taken for a replay, and not for a clock's drift. */
const DRIFT_SECONDS = 30;

export interface GantryPlan {
  name: string;
  position: Position;
  priceClass: string;
}

export async function addGantry(
  { store, settings, seconds }: Toll,
  { name, position, priceClass }: GantryPlan,
  publicKey: Uint8Array,
): Promise<GantryRow> {
  const classes = settings.classes.map((one) => one.name);
  if (!classes.includes(priceClass)) {
    throw new Refusal(
      'not_found',
      `the price classes are ${classes.join(', ')}, not ${priceClass}`,
    );
  }
  const number = (await listGantries(store)).length + 1;
  if (number > MAX_GANTRIES) throw new Refusal('too_large', `there are ${MAX_GANTRIES} gantries`);
  const row: GantryRow = {
    number,
    name,
    key: toHex(publicKey),
    ...position,
    price_class: priceClass,
    batches: 0,
    last_batch: '',
    through: seconds(),
    retired: 0,
  };
  if (!(await insertGantry(store, row))) {
    throw new Refusal('conflict', `there is already a gantry named ${name}`);
  }
  return row;
}

/** All or nothing. The last batch may come again, as it does when its receipt was lost. */
export async function takeBatch(
  toll: Toll,
  gantry: GantryRow,
  batch: Batch,
  body: string,
): Promise<void> {
  const { number, sightings, suspects } = batch;
  // Refusing such a batch would hold up all that follow it, so it is taken and not believed.
  const isAhead = batch.through > toll.seconds() + FRESH_SECONDS;
  const reports = [...sightings, ...suspects].map((sighting) => ({ gantry, sighting }));
  const findings = await verifyReports(toll, reports);
  const directory = await toll.directory();
  const last_batch = documentId(core, body);

  await atomically(toll.store, async (tx) => {
    const through = Math.max(isAhead ? 0 : batch.through, gantry.through);
    if (!(await markBatch(tx, gantry.number, { batches: number, last_batch, through }))) {
      const taken = await gantryByKey(tx, gantry.key);
      if (taken?.last_batch === last_batch) return;
      const next = (taken?.batches ?? 0) + 1;
      throw new Refusal('conflict', `the next batch of ${gantry.name} is ${next}, not ${number}`);
    }
    await recordFindings(tx, findings);
    for (const [index, { time }] of sightings.entries()) {
      const month = monthOf(time);
      // In `spot` the photo is kept, and reconciling finds the cheat.
      if (liveKey(directory, month, gantry.price_class)?.terms.scheme === 'spot') continue;
      const verdict = verdictOn(findings[index] ?? []);
      if (verdict === 'conflict' || verdict === 'invalid') await countInMonth(tx, month, 'lost', 1);
    }
    for (const [index, suspect] of suspects.entries()) {
      await accuse(toll, tx, gantry, suspect, findings[sightings.length + index] ?? []);
    }
  });
}

const KINDS: Record<Exclude<Verdict, 'ok'>, CaseKind> = {
  review: 'lanes',
  conflict: 'conflict',
  invalid: 'invalid',
};

/** The operator goes by the frames and its own list, not by the gantry's verdict. */
async function accuse(
  toll: Toll,
  tx: Store,
  gantry: GantryRow,
  { id, time, plate, confidence, receiverDown, photo }: Suspect,
  findings: Finding[],
): Promise<void> {
  const verdict = verdictOn(findings);
  if (verdict === 'ok') return;
  const doubts = Object.entries({
    'The camera did not read the plate for certain.':
      !plate || confidence < toll.settings.minConfidence,
    'The receiver was flooded, or showed no sign of life.': receiverDown,
    "A good token's time was a little off the gantry's.": findings.some(
      ({ mistimed }) => mistimed && mistimed.seconds <= DRIFT_SECONDS,
    ),
    "The gantry's clock was ahead.": time > toll.seconds() + FRESH_SECONDS,
    "The token's key is revoked.": findings.some(({ reason }) => reason === 'revoked_key'),
    'The gantry uploaded this after the month had closed.':
      (await monthRow(tx, monthOf(time)))?.state !== 'open',
  }).flatMap(([text, holds]): Exhibit[] => (holds ? [{ type: 'note', text }] : []));
  const frames = findings.filter((finding) => finding.verdict === verdict).flatMap(exhibitsOf);
  await openCase(toll, tx, {
    offence: `passage ${gantry.name} ${id}`,
    kind: findings.length === 0 ? 'silent' : KINDS[verdict],
    time,
    gantry: gantry.name,
    plate,
    review: verdict === 'review' || doubts.length > 0,
    exhibits: [...frames, ...doubts],
    photo: photo ? fromBase64(photo) : undefined,
  });
}
