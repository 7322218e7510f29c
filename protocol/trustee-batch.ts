// The request to open one batch. Once every trustee has signed it, it is the public list of the
// ballots that were counted.
import { z } from 'zod';
import { fromHex, Hash, hex, toHex } from './bytes.ts';
import { Refusal } from './errors.ts';
import { type EpochPlan, LARGEST_BATCH } from './manifest.ts';
import { ROUTES } from './routes.ts';
import type { DocumentKind } from './signed.ts';
import { Day } from './time.ts';
import { isNoised } from './trustee-charter.ts';
import type { Files } from './trustee-parcel.ts';

/** A tag is K, then a proof that its maker knows the logarithm of K. */
export const KEY_BYTES = 32;
export const TAG_BYTES = 96;
const PROOF_BYTES = TAG_BYTES - KEY_BYTES;

export const Serial = hex(16);

export const BatchRequest = z.object({
  version: z.literal(1),
  manifest: Hash,
  groups: z
    .array(z.object({ day: Day, bucket: z.uint32(), ballots: z.int().min(1) }))
    .max(LARGEST_BATCH.wide),
  /** The file of every K, group after group. Devices need this one alone. */
  keys: Hash,
  /** The file of the rest of each tag, in the same order. */
  proofs: Hash,
  /** One noise ballot from each trustee, in the manifest's order. None under `exact`. */
  noise: z.array(z.object({ serial: Serial, tag: hex(TAG_BYTES) })).max(5),
});
export type BatchRequest = z.infer<typeof BatchRequest>;

/** Its id is the `documentId` of its body. A trustee's signature says "I have opened this". */
export const BATCH_REQUEST: DocumentKind<BatchRequest> = {
  name: 'batch request',
  schema: BatchRequest,
};

/** A trustee's commitment to one noise ballot, made before it sees any batch. */
export const NoiseBallot = z.object({
  version: z.literal(1),
  manifest: Hash,
  serial: Serial,
  tag: hex(TAG_BYTES),
  /** The file of its ciphertexts. */
  sum: Hash,
});
export type NoiseBallot = z.infer<typeof NoiseBallot>;
export const NOISE_BALLOT: DocumentKind<NoiseBallot> = {
  name: 'noise ballot',
  schema: NoiseBallot,
};

/** The files of the fully signed requests whose days include the one asked for. */
export const Openings = z.object({ version: z.literal(1), batches: z.array(Hash).max(100_000) });
export type Openings = z.infer<typeof Openings>;

/** Everyone who sent a ballot on that day asks for the same thing. */
export function openingsPath(manifest: string, day: number): string {
  return `${ROUTES.openings}/${manifest}/${day}`;
}

export function countBallots({ groups }: BatchRequest): number {
  return groups.reduce((total, { ballots }) => total + ballots, 0);
}

export function checkBatchSize(request: BatchRequest, { minBatch, rules }: EpochPlan): void {
  const ballots = countBallots(request);
  if (ballots < minBatch || ballots > rules.maxBatch) {
    const allowed = `${minBatch} to ${rules.maxBatch}`;
    throw new Refusal('bad_batch_size', `a batch holds ${allowed} ballots, not ${ballots}`);
  }
  const needed = isNoised(rules) ? rules.trustees : 0;
  if (request.noise.length !== needed) {
    const found = request.noise.length;
    throw new Refusal('bad_noise', `the batch needs ${needed} noise ballots, not ${found}`);
  }
}

/** Whether `keys`, the file that the request names, has this K under this day and bucket. */
export function listsKey(
  request: BatchRequest,
  keys: Uint8Array,
  ballot: { day: number; bucket: number; key: string },
): boolean {
  let at = 0;
  return request.groups.some(({ day, bucket, ballots }) => {
    const group = keys.subarray(at, at + ballots * KEY_BYTES);
    at += group.length;
    const fits = day === ballot.day && bucket === ballot.bucket;
    return fits && splitKeys(group).some((key) => toHex(key) === ballot.key);
  });
}

/** Views of each whole piece of `size` bytes. */
export function splitBytes(bytes: Uint8Array, size: number): Uint8Array[] {
  return Array.from({ length: Math.floor(bytes.length / size) }, (_, index) =>
    bytes.subarray(index * size, (index + 1) * size),
  );
}

export function splitKeys(keys: Uint8Array): Uint8Array[] {
  return splitBytes(keys, KEY_BYTES);
}

/** Lists ballots in the order given, and adds the two files that the request names. */
export function composeRequest(
  manifest: string,
  ballots: readonly { day: number; bucket: number; tag: Uint8Array }[],
  noise: BatchRequest['noise'],
  files: Files,
): BatchRequest {
  const groups: BatchRequest['groups'] = [];
  const keys = new Uint8Array(ballots.length * KEY_BYTES);
  const proofs = new Uint8Array(ballots.length * PROOF_BYTES);
  ballots.forEach(({ day, bucket, tag }, index) => {
    const last = groups.at(-1);
    if (last?.day === day && last.bucket === bucket) last.ballots++;
    else groups.push({ day, bucket, ballots: 1 });
    keys.set(tag.subarray(0, KEY_BYTES), index * KEY_BYTES);
    proofs.set(tag.subarray(KEY_BYTES), index * PROOF_BYTES);
  });
  return { version: 1, manifest, groups, keys: files.add(keys), proofs: files.add(proofs), noise };
}

/** A request as the core takes it. */
export interface BatchTags {
  groups: { day: number; bucket: number; tags: Uint8Array }[];
  noise: { trustee: number; serial: Uint8Array; tag: Uint8Array }[];
}

export function batchTags(request: BatchRequest, files: Files): BatchTags {
  const [keys, proofs] = [files.get(request.keys), files.get(request.proofs)];
  const count = countBallots(request);
  if (keys.length !== count * KEY_BYTES || proofs.length !== count * PROOF_BYTES) {
    throw new Refusal('bad_length', `the request counts ${count} ballots, but its files do not`);
  }
  let next = 0;
  return {
    groups: request.groups.map(({ day, bucket, ballots }) => {
      const tags = new Uint8Array(ballots * TAG_BYTES);
      for (let at = 0; at < tags.length; at += TAG_BYTES, next++) {
        tags.set(keys.subarray(next * KEY_BYTES, (next + 1) * KEY_BYTES), at);
        tags.set(proofs.subarray(next * PROOF_BYTES, (next + 1) * PROOF_BYTES), at + KEY_BYTES);
      }
      return { day, bucket, tags };
    }),
    noise: request.noise.map(({ serial, tag }, trustee) => ({
      trustee,
      serial: fromHex(serial),
      tag: fromHex(tag),
    })),
  };
}
