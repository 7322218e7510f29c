// Cases against cars and accounts, and their evidence.
import { z } from 'zod';
import { base64, Hash, hex, PublicKey } from '../bytes.ts';
import { Micros } from '../money.ts';
import { FrameText, ItemText, Month, Seconds, timeName } from './terms.ts';

export const CASE_KINDS = {
  silent: 'Sent no token',
  invalid: 'Sent no valid token',
  conflict: 'Used one token twice',
  lanes: 'One token in two lanes',
  refund: 'Handed back a used token',
  unpaid: 'Photographed without a token',
  unknown_plate: 'Plate has no account',
  unclear: 'Photo or receiver in doubt',
} as const;
export type CaseKind = keyof typeof CASE_KINDS;
export const CaseKind = z.enum(Object.keys(CASE_KINDS) as CaseKind[]);

/** `review` has no fine yet. `upheld` and `dismissed` are final. */
export const CaseState = z.enum(['review', 'fined', 'disputed', 'upheld', 'dismissed']);
export type CaseState = z.infer<typeof CaseState>;

export const CaseId = hex(8);
const MAX_PHOTO_BYTES = 128 * 1024;
export const Photo = base64(MAX_PHOTO_BYTES);
export const Remark = z.string().trim().min(1).max(2000);

/** Anyone with the key directory can check a `conflict` and a `refund`. */
export const Exhibit = z.discriminatedUnion('type', [
  z.object({ type: z.literal('conflict'), kid: Hash, first: FrameText, second: FrameText }),
  z.object({ type: z.literal('refund'), kid: Hash, item: ItemText, frame: FrameText }),
  z.object({ type: z.literal('frame'), frame: FrameText, reason: z.string() }),
  z.object({ type: z.literal('note'), text: z.string() }),
]);
export type Exhibit = z.infer<typeof Exhibit>;

/** What the driver sees too. It does not say where a gantry stands. */
export const CaseNotice = z.object({
  id: CaseId,
  kind: CaseKind,
  state: CaseState,
  month: Month,
  time: Seconds,
  fine: Micros,
  dispute: z.string().nullable(),
  note: z.string().nullable(),
});
export type CaseNotice = z.infer<typeof CaseNotice>;

/** A dismissed case has kept only its day. */
export function caseTime(
  { state, time }: Pick<CaseNotice, 'state' | 'time'>,
  name = timeName,
): string {
  return state === 'dismissed' ? timeName(time).slice(0, 10) : name(time);
}

export const CaseSummary = CaseNotice.extend({
  gantry: z.string().nullable(),
  plate: z.string().nullable(),
  account: PublicKey.nullable(),
});
export type CaseSummary = z.infer<typeof CaseSummary>;

export const CaseFile = CaseSummary.extend({
  version: z.literal(1),
  exhibits: z.array(Exhibit),
  photo: Photo.nullable(),
});
export type CaseFile = z.infer<typeof CaseFile>;

export const Decision = z.object({
  state: z.enum(['upheld', 'dismissed']),
  note: Remark.optional(),
});
export type Decision = z.infer<typeof Decision>;
