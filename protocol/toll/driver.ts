// What a driver's wallet asks of the operator. Each request is signed by the account's key.
import { z } from 'zod';
import { base64, Hash, PublicKey } from '../bytes.ts';
import { Currency, Micros } from '../money.ts';
import type { DocumentKind } from '../signed.ts';
import { Day } from '../time.ts';
import { CaseId, CaseNotice, Remark } from './cases.ts';
import { TOLL_PATH } from './routes.ts';
import { ItemText, MAX_TOKENS, Month, MonthState, Plate, Seconds, Zone } from './terms.ts';

/** A `billed` account's balance may go below zero. */
export const Billing = z.enum(['prepaid', 'billed']);
export type Billing = z.infer<typeof Billing>;

/** Whether a driver needs the operator's code for the plate. */
export const Registration = z.enum(['invitation', 'open']);

export const TollInfo = z.object({
  version: z.literal(1),
  name: z.string(),
  currency: Currency,
  registration: Registration,
  zones: z.array(Zone),
  /** For a car with no good token, and for each used token that is handed back. */
  fine: Micros,
  refundFine: Micros,
  takesCash: z.boolean(),
  needsAttestation: z.boolean(),
});
export type TollInfo = z.infer<typeof TollInfo>;

export const EntryKind = z.enum(['payment', 'tokens', 'refund', 'fine', 'waiver']);
export type EntryKind = z.infer<typeof EntryKind>;

const Count = z.int().min(0);

export const Statement = z.object({
  account: PublicKey,
  plate: z.string().nullable(),
  billing: Billing,
  balance: Micros,
  holdings: z.array(
    z.object({
      kid: Hash,
      month: Month,
      state: MonthState,
      issued: Count,
      refunded: Count.nullable(),
      fined: Count.nullable(),
    }),
  ),
  lines: z.array(
    z.object({ kind: EntryKind, month: Month, day: Day, tokens: Count, amount: Micros }),
  ),
  cases: z.array(CaseNotice),
});
export type Statement = z.infer<typeof Statement>;

/** Totals only: which tokens were heard would show where gantries stand. */
export const Refund = z.object({
  issued: Count,
  refunded: Count,
  amount: Micros,
  fined: Count,
  fine: Micros,
});
export type Refund = z.infer<typeof Refund>;

/** How far a request's `time` may be from the operator's clock. */
export const FRESH_SECONDS = 600;
export const MAX_DRIVER_BODY_BYTES = 2 ** 21;

export interface Envelope {
  version: 1;
  time: number;
}

export interface DriverCall<Body, Reply> {
  path: string;
  kind: DocumentKind<Body & Envelope>;
  reply: z.ZodType<Reply>;
}

export function driverCall<Shape extends z.ZodRawShape, Reply>(
  name: string,
  shape: Shape,
  reply: z.ZodType<Reply>,
): DriverCall<z.infer<z.ZodObject<Shape>>, Reply> {
  const schema = z.object({ version: z.literal(1), time: Seconds, ...shape });
  return {
    path: `${TOLL_PATH}/${name}`,
    kind: { name: `toll ${name}`, schema: schema as z.ZodType as z.ZodType<never> },
    reply,
  };
}

const TokenBytes = base64(16 + 416 * MAX_TOKENS);

export const REGISTER = driverCall(
  'register',
  { plate: Plate, invitation: z.string().max(64).optional() },
  Statement,
);

export const STATEMENT = driverCall('statement', {}, Statement);

/** `id` is the wallet's number for the pack. Asking for it again costs nothing. */
export const ISSUE = driverCall(
  'issue',
  { kid: Hash, id: z.int().min(0).max(0xffff_ffff), request: TokenBytes },
  z.object({ reply: TokenBytes }),
);

/** Ids rise from chunk to chunk. `restart` forgets earlier chunks. */
export const RETURN = driverCall(
  'return',
  { kid: Hash, restart: z.boolean(), items: z.array(ItemText).max(MAX_TOKENS) },
  z.object({ returned: Count }),
);

/** `returned` is the last chunk's answer. */
export const REFUND = driverCall('refund', { kid: Hash, returned: Count }, Refund);

export const DISPUTE = driverCall('dispute', { id: CaseId, reason: Remark }, Statement);
