// What a till keeps: each bill, then its payment, then the bank's receipt.
import { z } from 'zod';
import { Hash } from '../../protocol/bytes.ts';
import { Cents } from '../../protocol/cash/amounts.ts';
import { BillText, PaymentText } from '../../protocol/cash/messages.ts';
import { Signed } from '../../protocol/signed.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { type Saved, type Shelf, saved } from '../shared/saved.ts';

const DEFAULT_LIMIT = 100_000;
const KEEP_MS = 30 * DAY_MS;

const Sale = z.object({
  /** Its offer's. */
  id: Hash,
  bill: BillText,
  amount: Cents,
  context: z.string(),
  time: z.number(),
  paid: z
    .object({
      id: Hash,
      /** Dropped once the bank has it. */
      payment: PaymentText.nullable(),
      total: Cents,
      coins: z.array(Hash),
      /** The last day on which it can be deposited. */
      lastDay: z.int(),
      /** This till had seen one of its coins, and keeps it only so that the bank names the payer. */
      isEvidence: z.boolean(),
    })
    .nullable(),
  receipt: z.object({ credited: Cents, claimed: Cents, signed: Signed }).nullable(),
  /** Why the bank refused it, the last time that it was asked. */
  refusal: z.string().nullable(),
});
export type Sale = z.infer<typeof Sale>;

const Sales = z.object({ version: z.literal(1), limit: Cents, sales: z.array(Sale) });
export type Sales = z.infer<typeof Sales>;

export function savedSales(shelf: Shelf): Saved<Sales> {
  return saved(shelf, 'cash-till', Sales, () => ({ version: 1, limit: DEFAULT_LIMIT, sales: [] }));
}

/** What the till has taken on trust. */
export function undeposited({ sales }: Sales): number {
  const waiting = sales.filter(({ receipt, refusal }) => !receipt && !refusal);
  return waiting.reduce((sum, { paid }) => sum + (paid && !paid.isEvidence ? paid.total : 0), 0);
}

/** Keeps every payment that has no receipt. A payment for a forgotten bill is refused. */
export function forgetOld(state: Sales, now: number): void {
  state.sales = state.sales.filter(({ time, paid }) => paid?.payment || now < time + KEEP_MS);
}
