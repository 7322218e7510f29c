// Campaigns, which hold budgets.
import { inChunks } from './chunks.ts';
import { nameKey } from './ids.ts';
import type { Store } from './open.ts';

/** An ended campaign or ad can be started again; it is only kept out of the way. */
export type Status = 'active' | 'paused' | 'ended';

/** With neither budget, it is the operator's own and holds house ads. */
export interface Campaign {
  id: string;
  advertiser: string;
  name: string;
  status: Status;
  budget: number | null;
  daily_budget: number | null;
}

export interface CampaignTables {
  campaigns: Campaign & { name_key: string };
}

export function isHouse({ budget, daily_budget }: Campaign): boolean {
  return budget === null && daily_budget === null;
}

export function listCampaigns(store: Store): Promise<Campaign[]> {
  return store
    .selectFrom('campaigns')
    .select(['id', 'advertiser', 'name', 'status', 'budget', 'daily_budget'])
    .orderBy('name_key')
    .orderBy('id')
    .execute();
}

export async function saveCampaigns(store: Store, campaigns: Campaign[]): Promise<void> {
  for (const chunk of inChunks(campaigns)) {
    await store
      .insertInto('campaigns')
      .values(chunk.map((campaign) => ({ ...campaign, name_key: nameKey(campaign.name) })))
      .onConflict((conflict) =>
        conflict.column('id').doUpdateSet(({ ref }) => ({
          status: ref('excluded.status'),
          budget: ref('excluded.budget'),
          daily_budget: ref('excluded.daily_budget'),
        })),
      )
      .execute();
  }
}
