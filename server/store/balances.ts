// What each paid campaign has been delivered, billed and invoiced.
import { inChunks } from './chunks.ts';
import type { Store } from './open.ts';

export interface Balance {
  campaign: string;
  /** The worth of all its totals, in billionths: exact for any CPM. Noise can make it negative. */
  delivered: bigint;
  /** Delivery that stays free, in micros: it was above a spent budget, or free on an invoice. */
  forgiven: bigint;
  /** In micros, and whole cents. Never below `invoiced`, nor above a budget that was in force. */
  billed: number;
  invoiced: number;
  /** The day on which `billed` reached the budget. */
  spent_day: number | null;
}

export interface BalanceTables {
  balances: Omit<Balance, 'delivered' | 'forgiven'> & { delivered: string; forgiven: string };
}

export interface Balances {
  /** Zero for a campaign with no totals yet. */
  of(campaign: string): Balance;
}

export function balancesFrom(rows: Balance[]): Balances {
  const byCampaign = new Map(rows.map((row) => [row.campaign, row]));
  const zero = { delivered: 0n, forgiven: 0n, billed: 0, invoiced: 0, spent_day: null };
  return { of: (campaign) => byCampaign.get(campaign) ?? { campaign, ...zero } };
}

export async function loadBalances(store: Store): Promise<Balances> {
  const rows = await store.selectFrom('balances').selectAll().execute();
  return balancesFrom(
    rows.map((row) => ({
      ...row,
      delivered: BigInt(row.delivered),
      forgiven: BigInt(row.forgiven),
    })),
  );
}

/** The caller holds the lock of each campaign's advertiser. */
export async function saveBalances(tx: Store, balances: Balance[]): Promise<void> {
  for (const chunk of inChunks(balances)) {
    await tx
      .insertInto('balances')
      .values(
        chunk.map((balance) => ({
          ...balance,
          delivered: String(balance.delivered),
          forgiven: String(balance.forgiven),
        })),
      )
      .onConflict((conflict) =>
        conflict.column('campaign').doUpdateSet(({ ref }) => ({
          delivered: ref('excluded.delivered'),
          forgiven: ref('excluded.forgiven'),
          billed: ref('excluded.billed'),
          invoiced: ref('excluded.invoiced'),
          spent_day: ref('excluded.spent_day'),
        })),
      )
      .execute();
  }
}
