// What a gantry takes from its camera and receiver, and what it sends to the operator.
import { z } from 'zod';
import { hex } from '../bytes.ts';
import type { DocumentKind } from '../signed.ts';
import { Photo } from './cases.ts';
import { FrameText, Plate, Seconds } from './terms.ts';

/** Most frames of one car that the operator is asked about, and most cars in one request. */
export const MAX_SIGHTING_FRAMES = 8;
export const MAX_SIGHTINGS = 1000;
/** A receiver that reports this many frames of one car may have had to leave some out. */
export const MAX_PASSAGE_FRAMES = 64;
export const MAX_GANTRY_BODY_BYTES = 8 * 2 ** 20;

const Lane = z.int().min(0).max(255);

/** One car under a gantry. The plate and the photo stay there unless there is a case. */
export const Passage = z.object({
  /** By the gantry's clock if it is left out. */
  time: Seconds.optional(),
  lane: Lane.default(0),
  /** Left out if the camera could not read it. */
  plate: Plate.optional(),
  /** The camera's, in its reading of the plate. */
  confidence: z.number().min(0).max(1).default(1),
  photo: Photo.optional(),
  /** Then silence proves nothing. */
  receiverDown: z.boolean().default(false),
  /** What the receiver heard from that car within two seconds of `time`. */
  frames: z.array(FrameText).max(MAX_PASSAGE_FRAMES),
});
export type Passage = z.infer<typeof Passage>;
export type PassageInput = z.input<typeof Passage>;

/** A working receiver sends one every 30 s. */
export const Heartbeat = z.object({ heartbeat: z.literal(true), time: Seconds.optional() });

/** The part of a passage that names nobody. */
export const Sighting = z.object({
  time: Seconds,
  lane: Lane,
  frames: z.array(FrameText).max(MAX_SIGHTING_FRAMES),
});
export type Sighting = z.infer<typeof Sighting>;

/** `review`: the token was in another lane at that moment. */
export const Verdict = z.enum(['ok', 'review', 'conflict', 'invalid']);
export type Verdict = z.infer<typeof Verdict>;

const LiveCheck = z.object({
  version: z.literal(1),
  sightings: z.array(Sighting).min(1).max(MAX_SIGHTINGS),
});
export const LIVE_CHECK: DocumentKind<z.infer<typeof LiveCheck>> = {
  name: 'toll live check',
  schema: LiveCheck,
};
export const Verdicts = z.object({ verdicts: z.array(Verdict) });

/** A car with no good token. */
export const Suspect = Sighting.extend({
  /** The same for a passage that is reported twice. */
  id: hex(16),
  frames: Passage.shape.frames,
  plate: Plate.optional(),
  confidence: Passage.shape.confidence,
  receiverDown: Passage.shape.receiverDown,
  photo: Photo.optional(),
});
export type Suspect = z.infer<typeof Suspect>;

export const Batch = z.object({
  version: z.literal(1),
  /** From 1, with no gaps. */
  number: z.int().min(1),
  /** With this batch the gantry has sent all that it heard before then. */
  through: Seconds,
  /** Those that had no live check. */
  sightings: z.array(Sighting).max(MAX_SIGHTINGS),
  suspects: z.array(Suspect).max(MAX_SIGHTINGS),
});
export type Batch = z.infer<typeof Batch>;
export const BATCH: DocumentKind<Batch> = { name: 'toll batch', schema: Batch };
export const BatchReceipt = z.object({ number: z.int() });

/** One good token clears a car, whatever else was heard beside it. */
export function bestVerdict(verdicts: readonly Verdict[]): Verdict {
  return Verdict.options.find((verdict) => verdicts.includes(verdict)) ?? 'invalid';
}

/** Of two frames of one token at one gantry. */
export function isTwoLanes(...[one, other]: [InLane, InLane]): boolean {
  return one.lane !== other.lane && Math.abs(one.time - other.time) <= SKEW_SECONDS;
}

type InLane = Pick<Sighting, 'lane' | 'time'>;
const SKEW_SECONDS = 2;
