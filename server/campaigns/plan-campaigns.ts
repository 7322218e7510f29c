// Gathers edits into advertisers and campaigns, and settles each campaign's budget and status.

import { groupBy } from '../../host/group-by.ts';
import type { Change } from '../../protocol/campaign-file.ts';
import { decimalOf } from '../../protocol/money.ts';
import type { Advertiser } from '../store/advertisers.ts';
import { type Campaign, isHouse } from '../store/campaigns.ts';
import { nameKey, newId } from '../store/ids.ts';
import { campaignCells, changedFields } from './cells.ts';
import { type Findings, placeOf } from './file/draft.ts';
import type { Edit } from './file/values.ts';
import type { Planning } from './plan.ts';

export interface CampaignPlan {
  advertiser: Advertiser;
  before: Campaign | undefined;
  after: Campaign;
  edits: Edit[];
  /** Null if the campaign stays as it is. */
  change: Change | null;
}

export function planCampaigns(
  edits: Edit[],
  planning: Planning,
  findings: Findings,
): CampaignPlan[] {
  const { book, owner } = planning;
  const advertisers = new Map(
    [...book.advertisers.values()].map((one) => [nameKey(one.name), one]),
  );
  const stored = new Map(
    [...book.campaigns.values()].map((one) => [`${one.advertiser} ${nameKey(one.name)}`, one]),
  );
  const plans = new Map<string, CampaignPlan>();

  const accountOf = accountFinder(planning);

  for (const edit of edits) {
    const name = edit.values.campaign;
    if (!name) {
      findings.error(placeOf(edit, 'campaign'), 'is missing; name the campaign of this ad');
      continue;
    }
    const account = owner?.name ?? accountOf(edit, name);
    const advertiser = owner ??
      advertisers.get(nameKey(account)) ?? { id: newId(), name: account, revision: 0 };
    if (!owner) advertisers.set(nameKey(account), advertiser);

    const key = `${advertiser.id} ${nameKey(name)}`;
    const before = stored.get(key);
    const fresh = {
      advertiser: advertiser.id,
      name,
      status: 'active',
      budget: null,
      daily_budget: null,
    } as const;
    const plan = plans.get(key) ?? {
      advertiser,
      before,
      after: before ? { ...before } : { id: newId(), ...fresh },
      edits: [],
      change: null,
    };
    plans.set(key, plan);
    plan.edits.push(edit);
  }
  for (const plan of plans.values()) settle(plan, planning, findings);
  return [...plans.values()];
}

/** Names the advertiser of a row, in a file that the operator brings for nobody in particular. */
function accountFinder({
  book,
  owner,
  networkName,
}: Planning): (edit: Edit, campaign: string) => string {
  const nameOf = (id = ''): string | undefined => book.advertisers.get(id)?.name;
  const adKey = (key: string, campaign = '', business = ''): string =>
    JSON.stringify([key, nameKey(campaign), business]);
  // An ad can show another business name than its account's, and an export of it must find it again.
  const holders = groupBy(owner ? [] : book.ads, ({ key, campaign, content }) =>
    adKey(key, book.campaigns.get(campaign)?.name, content.text.advertiser),
  );
  const namesakes = groupBy(book.campaigns.values(), ({ name }) => nameKey(name));
  const only = (rows: { advertiser: string }[] = []): string | undefined =>
    rows.length === 1 ? nameOf(rows[0]?.advertiser) : undefined;

  return ({ account, values: { ad_id, advertiser: business } }, campaign) =>
    only(holders.get(adKey(ad_id ?? '', campaign, business ?? ''))) ??
    account ??
    business ??
    only(namesakes.get(nameKey(campaign))) ??
    networkName;
}

function settle(plan: CampaignPlan, { book, byOperator }: Planning, findings: Findings): void {
  const { before, after, edits } = plan;
  for (const field of ['budget', 'daily_budget'] as const) {
    const [first, ...others] = edits.filter(({ values }) => values[field] !== undefined);
    if (!first) continue;
    after[field] = first.values[field] ?? null;
    for (const edit of others.filter(({ values }) => values[field] !== after[field])) {
      findings.error(
        placeOf(edit, field),
        `row ${placeOf(first, field).row} gives this campaign another ${field}; its ads share one, so make them equal or leave this blank`,
      );
    }

    const { billed } = book.balances.of(after.id);
    // Late totals can take spend past a lowered budget, and a file may still repeat that budget.
    const isNew = field === 'budget' && after.budget !== before?.budget;
    if (isNew && after.budget !== null && after.budget < billed) {
      findings.error(
        placeOf(first, field),
        `is below the ${decimalOf(billed)} already spent; give at least that, or pause the campaign`,
      );
    }
  }

  const [first] = edits;
  const wantsBudget = before
    ? !isHouse(before)
    : !byOperator && edits.every((edit) => edit.campaignOnly);
  if (first && wantsBudget && isHouse(after)) {
    findings.error(
      placeOf(first, 'budget'),
      'a paid campaign needs a budget or a daily_budget; give one',
    );
  } else if (first && before && isHouse(before) && !isHouse(after)) {
    findings.error(
      placeOf(first, 'budget'),
      'this is a campaign of house ads; put paid ads in another',
    );
  }
  const statuses = edits.map((edit) =>
    edit.campaignOnly ? edit.values.status : edit.campaignStatus,
  );
  after.status = statuses.find(Boolean) ?? after.status;

  const fields = changedFields(
    before ? campaignCells(before) : { status: 'active' },
    campaignCells(after),
  );
  if (before && fields.length === 0) return;
  plan.change = {
    kind: 'campaign',
    action: before ? 'update' : 'add',
    row: first?.row ?? null,
    campaign: after.name,
    headline: null,
    fields,
    needsReview: false,
  };
}
