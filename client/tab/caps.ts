// Caps count views in rolling windows.
//
// A view is inside a window if either of two clocks says so: the device's own, and a steady one
// that ignores steps backwards. So setting the clock back, or forwards and back again, neither
// frees a cap nor holds it for longer than its window.
import { DAY_MS, HOUR_MS } from '../../protocol/time.ts';
import type { TabOptions } from '../api/tab.ts';
import { CAMPAIGNS, type Caps, LAST_MOMENT, type Moment, VIEWS } from '../store/counting.ts';
import type { Preferences } from '../store/preferences.ts';
import { load, save } from '../store/record.ts';
import type { Writer } from '../store/storage.ts';

const DEFAULT_PACE = { perHour: 4, gapMs: 60_000 };
const DEFAULT_CAP_DAY = 3;

export interface Allowance {
  moment: Moment;
  /** Whether the person's own limits allow another ad now. */
  anyAd: boolean;
  allows(campaign: string, caps: Caps): boolean;
}

export async function readAllowance(
  writer: Writer,
  { now, pace = DEFAULT_PACE }: TabOptions,
  { adsPerDay }: Preferences,
): Promise<Allowance> {
  const views = await load(writer, VIEWS);
  const last = (await load(writer, LAST_MOMENT)) ?? views.at(-1);
  const at = now();
  const moment = { at, steady: last ? last.steady + Math.max(0, at - last.at) : 0 };
  save(writer, LAST_MOMENT, moment);

  const within = (span: number): typeof views =>
    views.filter(
      (view) => moment.steady - view.steady < span || (view.at <= at && at - view.at < span),
    );
  const perCampaign = (span: number): Map<string, number> => {
    const counts = new Map<string, number>();
    for (const { campaign } of within(span)) counts.set(campaign, (counts.get(campaign) ?? 0) + 1);
    return counts;
  };
  const day = perCampaign(DAY_MS);
  const week = perCampaign(7 * DAY_MS);
  const total = new Map((await load(writer, CAMPAIGNS)).map((item) => [item.campaign, item.view]));

  return {
    moment,
    anyAd:
      within(pace.gapMs).length === 0 &&
      within(HOUR_MS).length < pace.perHour &&
      within(DAY_MS).length < adsPerDay,
    allows: (campaign, { capDay = DEFAULT_CAP_DAY, capWeek = Infinity, capTotal = Infinity }) =>
      (day.get(campaign) ?? 0) < capDay &&
      (week.get(campaign) ?? 0) < capWeek &&
      (total.get(campaign) ?? 0) < capTotal,
  };
}
