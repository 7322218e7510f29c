// Epochs on their way to a manifest: planned, then given key shares, then signed.
import type { EpochPlan } from '../../protocol/manifest.ts';
import { peekDocument, type Signed } from '../../protocol/signed.ts';
import { PLAN } from '../../protocol/trustee-charter.ts';
import { atomically, type Store } from './open.ts';

export interface PlanTables {
  plans: {
    id: string;
    first_day: number;
    signed: string;
    manifest: string | null;
    adopted: number;
  };
  key_shares: { plan: string; trustee: string; file: string; signature: string | null };
}

export interface PendingEpoch {
  id: string;
  plan: EpochPlan;
  signed: Signed;
  /** The body to sign, once all key shares are in. From then on the plan cannot be replaced. */
  manifest: string | null;
  /** It was out for signing before a restore, so a change of settings does not replace it. */
  adopted: boolean;
  /** In the order of the plan's trustees. */
  shares: (PlanTables['key_shares'] | undefined)[];
}

/** Oldest first. */
export async function pendingEpochs(store: Store): Promise<PendingEpoch[]> {
  const rows = await store.selectFrom('plans').selectAll().orderBy('first_day').execute();
  const all = await store.selectFrom('key_shares').selectAll().execute();
  return rows.map(({ id, manifest, ...row }) => {
    const signed: Signed = JSON.parse(row.signed);
    const plan = peekDocument(PLAN, signed);
    const shares = plan.trustees.map(({ key }) =>
      all.find((share) => share.plan === id && share.trustee === key),
    );
    return { id, plan, signed, manifest, adopted: row.adopted === 1, shares };
  });
}

export async function insertPlan(
  store: Store,
  id: string,
  firstDay: number,
  signed: Signed,
  { adopted = false } = {},
): Promise<void> {
  await store
    .insertInto('plans')
    .values({
      id,
      first_day: firstDay,
      signed: JSON.stringify(signed),
      manifest: null,
      adopted: Number(adopted),
    })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** Leaves a plan alone that has moved on to signing since it was read. */
export function deletePlan(store: Store, { id, manifest }: PendingEpoch): Promise<void> {
  return atomically(store, async (tx) => {
    const { numDeletedRows } = await tx
      .deleteFrom('plans')
      .where('id', '=', id)
      .where('manifest', manifest === null ? 'is' : 'is not', null)
      .executeTakeFirst();
    if (numDeletedRows > 0n) await tx.deleteFrom('key_shares').where('plan', '=', id).execute();
  });
}

export async function insertKeyShare(
  store: Store,
  share: Omit<PlanTables['key_shares'], 'signature'>,
): Promise<void> {
  await store
    .insertInto('key_shares')
    .values({ ...share, signature: null })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export async function setPlanManifest(store: Store, id: string, manifest: string): Promise<void> {
  await store.updateTable('plans').set({ manifest }).where('id', '=', id).execute();
}

export async function setPlanSignature(
  store: Store,
  plan: string,
  trustee: string,
  signature: string,
): Promise<void> {
  await store
    .updateTable('key_shares')
    .set({ signature })
    .where('plan', '=', plan)
    .where('trustee', '=', trustee)
    .execute();
}
