// Works out what edits would change, and everything wrong with them, without touching the store.
import { setImmediate } from 'node:timers/promises';
import { sha256 } from '#core/node.js';
import { BadCell, quote } from '../../host/cells.ts';
import { groupBy } from '../../host/group-by.ts';
import { toHex } from '../../protocol/bytes.ts';
import type { Change } from '../../protocol/campaign-file.ts';
import { TEXT_LIMITS } from '../../protocol/creative.ts';
import type { Price } from '../../protocol/money.ts';
import { encodeJson } from '../../protocol/parse.ts';
import { dateOf } from '../../protocol/time.ts';
import type { Ad } from '../store/ads.ts';
import type { Advertiser } from '../store/advertisers.ts';
import { isHouse } from '../store/campaigns.ts';
import { newId } from '../store/ids.ts';
import type { Book } from './book.ts';
import { adCells, changedFields } from './cells.ts';
import { CreativeMaker, type CreativeSources } from './creatives.ts';
import { type Findings, placeOf } from './file/draft.ts';
import type { Edit } from './file/values.ts';
import { blankContent, mergeContent } from './merge.ts';
import { type CampaignPlan, planCampaigns } from './plan-campaigns.ts';
import { keepsReview, seenPrice } from './serving.ts';

export interface Planning extends CreativeSources {
  book: Book;
  /** Whose ads these are. With null, each row's `advertiser` cell says. */
  owner: Advertiser | null;
  /** The advertiser of rows that name none. */
  networkName: string;
  /** Only the operator may run house ads. */
  byOperator: boolean;
  /** Null when a file is checked without a network. */
  today: number | null;
  noised: boolean;
}

export interface AdPlan {
  row: number | null;
  campaign: CampaignPlan;
  before: Ad | undefined;
  after: Ad;
  /** Null if the ad stays as it is. */
  change: Change | null;
}

export interface Plan {
  campaigns: CampaignPlan[];
  ads: AdPlan[];
  creatives: Map<string, Uint8Array>;
}

export async function planEdits(
  edits: Edit[],
  planning: Planning,
  findings: Findings,
): Promise<Plan> {
  const campaigns = planCampaigns(edits, planning, findings);
  const stored = new Map(planning.book.ads.map((ad) => [`${ad.advertiser} ${ad.key}`, ad]));
  const storedByCampaign = groupBy(planning.book.ads, (ad) => ad.campaign);
  const maker = new CreativeMaker(planning);
  const planned = new Map<string, { edit: Edit; plan: AdPlan }>();

  for (const campaign of campaigns) {
    const usualPrice = sharedPrice(storedByCampaign.get(campaign.after.id) ?? []);
    const name = [...campaign.advertiser.name].slice(0, TEXT_LIMITS.advertiser).join('');
    const blank = blankContent(name, usualPrice);
    for (const edit of campaign.edits.filter(({ campaignOnly }) => !campaignOnly)) {
      // A server must go on taking ballots during a large import.
      if (planned.size % 1024 === 1023) await setImmediate();
      const key = edit.values.ad_id ?? defaultKey(campaign, edit);
      const name = `${campaign.advertiser.id} ${key}`;
      const twin = planned.get(name)?.edit;
      const before = stored.get(name);
      if (twin) {
        noteRepeat(edit, twin, findings);
      } else if (!before && edit.values.status === 'ended') {
        findings.warn(placeOf(edit, 'status'), 'the ad has ended, and is skipped');
      } else if (before && before.campaign !== campaign.after.id) {
        const other = planning.book.campaigns.get(before.campaign)?.name ?? '';
        findings.error(
          placeOf(edit, 'ad_id'),
          `${quote(key)} is an ad of the campaign ${quote(other)}; give this ad another id`,
        );
      } else {
        const content = mergeContent(before?.content ?? blank, edit, findings);
        if (!content || !checkPrice(content.price, campaign, edit, planning, findings)) continue;
        warnOfDates(content, edit, planning, findings);
        const after = await finishAd({ key, content, campaign, before }, edit, maker, findings);
        if (!after) continue;
        const change = changeOf(before, after, campaign, edit);
        planned.set(name, { edit, plan: { row: edit.row, campaign, before, after, change } });
      }
    }
  }
  const ads = [...planned.values()].map(({ plan }) => plan);
  return { campaigns, ads: ads.sort((a, b) => (a.row ?? 0) - (b.row ?? 0)), creatives: maker.made };
}

function defaultKey({ after }: CampaignPlan, { values }: Edit): string {
  const { group, headline, description, url } = values;
  const parts = [after.name, group, headline, description, url].map((part) => part ?? '');
  return toHex(sha256(encodeJson(parts)).subarray(0, 8));
}

/** The price that a new ad takes if it states none. */
function sharedPrice(ads: Ad[]): Price | null {
  const prices = new Set(ads.map(({ content }) => JSON.stringify(content.price)));
  return prices.size === 1 ? (ads[0]?.content.price ?? null) : null;
}

function noteRepeat(edit: Edit, twin: Edit, findings: Findings): void {
  if (JSON.stringify(edit.values) === JSON.stringify(twin.values)) {
    findings.warn({ row: edit.row, column: null }, `repeats row ${twin.row}, and is skipped`);
  } else {
    findings.error(
      placeOf(edit, 'ad_id'),
      `row ${twin.row} is the same ad with other values; give each its own ad_id, or remove one`,
    );
  }
}

function checkPrice(
  price: Price | null,
  campaign: CampaignPlan,
  edit: Edit,
  { byOperator, noised }: Planning,
  findings: Findings,
): boolean {
  const house = isHouse(campaign.after);
  const place = placeOf(edit, price?.basis ?? 'cpm');
  if (price && house) {
    findings.error(
      placeOf(edit, 'budget'),
      campaign.before
        ? 'this is a campaign of house ads; put paid ads in another'
        : 'the ad has a price but its campaign has no budget; give a budget or a daily_budget',
    );
    return false;
  }
  if (!price && !(house && byOperator)) {
    findings.error(
      place,
      `the ad has no price; give a cpm or a cpc above 0${house ? ', and a budget' : ''}`,
    );
    return false;
  }
  if (!price) findings.warnOnce(place, 'ads with no price and no budget run free, as house ads');
  if (price?.basis === 'cpc' && noised) {
    findings.warnOnce(
      place,
      'clicks are few beside the noise in this network’s counts; a cpm is billed more exactly',
    );
  }
  return true;
}

function warnOfDates(
  { targeting: { firstDay, lastDay }, price }: Ad['content'],
  edit: Edit,
  { today }: Planning,
  findings: Findings,
): void {
  if (lastDay === undefined || edit.values.end === undefined) return;
  const place = placeOf(edit, 'end');
  if (today !== null && lastDay < today) {
    findings.warn(place, `${dateOf(lastDay)} has passed, so the ad will not show`);
  } else if (price && lastDay - (firstDay ?? today ?? 0) < 6) {
    findings.warn(
      place,
      'totals come days late, so a flight under 7 days may miss its budget widely',
    );
  }
}

async function finishAd(
  ad: { key: string; content: Ad['content']; campaign: CampaignPlan; before: Ad | undefined },
  edit: Edit,
  maker: CreativeMaker,
  findings: Findings,
): Promise<Ad | null> {
  const { key, content, campaign, before } = ad;
  try {
    const { image, hash, length } = await maker.make(content.text, edit.values.image, before);
    const reviewed = before && keepsReview(before, { creative: hash, content }) ? before : null;
    const seen = reviewed?.review === 'approved' ? seenPrice(reviewed) : undefined;
    return {
      id: before?.id ?? newId(),
      advertiser: campaign.advertiser.id,
      campaign: campaign.after.id,
      key,
      status: edit.values.status ?? before?.status ?? 'active',
      content: { ...content, image, risenFrom: seen === content.price?.micros ? undefined : seen },
      creative: hash,
      creative_length: length,
      review: reviewed?.review ?? 'pending',
      review_note: reviewed?.review_note ?? null,
      stopped_day: before?.stopped_day ?? null,
    };
  } catch (error) {
    if (!(error instanceof BadCell)) throw error;
    findings.error(placeOf(edit, edit.values.image ? 'image' : 'url'), error.message);
    return null;
  }
}

function changeOf(
  before: Ad | undefined,
  after: Ad,
  campaign: CampaignPlan,
  edit: Edit,
): Change | null {
  const fields = before ? changedFields(adCells(before), adCells(after)) : [];
  const { image, text } = after.content;
  if (
    image &&
    before?.content.image?.name === image.name &&
    before.content.image.source !== image.source
  ) {
    fields.push({ field: 'image', from: image.name, to: `${image.name} (new picture)` });
  }
  if (before && fields.length === 0) return null;
  return {
    kind: 'ad',
    action: before ? 'update' : 'add',
    row: edit.row,
    campaign: campaign.after.name,
    headline: text.headline,
    fields,
    needsReview: !before || !keepsReview(before, after),
  };
}
