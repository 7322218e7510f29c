// What a record can be submitted for, and the cases that follow.
import { z } from 'zod';
import { base64, Hash } from '../bytes.ts';
import { BillText, PaymentText } from '../cash/messages.ts';
import { RecordId } from './record.ts';
import { Role } from './terms.ts';

const MAX_TEXT = 500;
export const Statement = z.string().trim().min(1).max(MAX_TEXT);

export const Claim = z.discriminatedUnion('purpose', [
  z.object({ purpose: z.literal('rating'), stars: z.int().min(1).max(5) }),
  z.object({ purpose: z.literal('dispute'), statement: Statement }),
  /** A rider's, with the booking fee that she paid. */
  z.object({ purpose: z.literal('no_show'), bill: BillText, payment: PaymentText }),
  z.object({ purpose: z.literal('lost_item') }),
]);
export type Claim = z.infer<typeof Claim>;
export type Purpose = Claim['purpose'];

export const CaseKind = z.enum(['dispute', 'no_show', 'lost_item']);
export type CaseKind = z.infer<typeof CaseKind>;

/** `refuted` is by the rider's own signature; a person decides the other two. */
export const CaseState = z.enum(['open', 'upheld', 'dismissed', 'refuted']);
export type CaseState = z.infer<typeof CaseState>;

/** From each side, in a lost item's mailbox. */
export const MAX_LETTERS = 20;
/** Letter n is sealed under the ride's channel with this counter plus n. */
export const FIRST_LETTER_COUNTER = 256;
export const LetterNumber = z
  .int()
  .min(0)
  .max(MAX_LETTERS - 1);
export const SealedLetter = base64(2048);

export const CaseView = z.object({
  id: Hash,
  record: RecordId,
  kind: CaseKind,
  openedBy: Role,
  state: CaseState,
  statement: z.string(),
  response: z.string().nullable(),
  letters: z.array(z.object({ sender: Role, number: LetterNumber, body: SealedLetter })),
});
export type CaseView = z.infer<typeof CaseView>;
