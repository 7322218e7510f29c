// Gathers edits into advertisers and campaigns, and settles each campaign's budget and status.
import type { Change } from '../../protocol/campaign-file.ts';
import { decimalOf } from '../../protocol/money.ts';
import { groupBy } from '../catalog/order.ts';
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
  const { book, owner, networkName } = planning;
  const advertisers = new Map(
    [...book.advertisers.values()].map((one) => [nameKey(one.name), one]),
  );
  const stored = new Map(
    [...book.campaigns.values()].map((one) => [`${one.advertiser} ${nameKey(one.name)}`, one]),
  );
  const plans = new Map<string, CampaignPlan>();

  const owners = groupBy(book.campaigns.values(), ({ name }) => nameKey(name));

  for (const edit of edits) {
    const { campaign: name, advertiser: business } = edit.values;
    if (!name) {
      findings.error(placeOf(edit, 'campaign'), 'is missing; name the campaign of this ad');
      continue;
    }
    // A row that names no advertiser belongs to the only campaign of that name, if there is one.
    const [namesake, another] = owners.get(nameKey(name)) ?? [];
    const known =
      namesake && !another ? book.advertisers.get(namesake.advertiser)?.name : undefined;
    const account = edit.account ?? business ?? known ?? networkName;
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
    if (field === 'budget' && after.budget !== null && after.budget < billed) {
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
