// Views and clicks, each once for a placement. Each runs in one transaction with its cap check.
import type { Tab, TabOptions } from '../api/tab.ts';
import { openLeads, recordEvent } from '../events.ts';
import { LEADS, PLACEMENTS, type Placement, VIEWS } from '../store/counting.ts';
import { isPaused, type Preferences } from '../store/preferences.ts';
import { append, save, update } from '../store/record.ts';
import type { Writer } from '../store/storage.ts';
import { readAllowance } from './caps.ts';
import { findPlacement } from './place.ts';

/** More than a week at the highest setting. */
const MAX_VIEWS = 800;

export async function countView(
  writer: Writer,
  options: TabOptions,
  preferences: Preferences,
  id: string,
): ReturnType<Tab['view']> {
  const placement = await findPlacement(writer, id);
  if (!placement || isPaused(preferences, options.now())) return 'gone';
  if (placement.viewed) return 'repeat';
  const { label, campaign, caps, reason, clicked } = placement;
  const { moment, anyAd, allows } = await readAllowance(writer, options, preferences);
  if (!anyAd || !allows(campaign, caps)) return 'capped';

  await mark(writer, id, { viewed: true });
  const view = { ...moment, placement: id, label, campaign, reason, clicked };
  await append(writer, VIEWS, [view], MAX_VIEWS);
  await recordEvent(writer, campaign, { at: moment.at, label, kind: 'view', reason });
  return 'counted';
}

/** The view that a click implies still obeys the caps, so a click can be counted without one. */
export async function countClick(
  writer: Writer,
  options: TabOptions,
  preferences: Preferences,
  id: string,
): Promise<boolean> {
  const placement = await findPlacement(writer, id);
  if (!placement || placement.clicked) return false;
  if ((await countView(writer, options, preferences, id)) === 'gone') return false;

  const { label, campaign, host, conversionUrl } = placement;
  const at = options.now();
  await mark(writer, id, { clicked: true });
  await update(writer, VIEWS, (views) =>
    views.map((view) => (view.placement === id ? { ...view, clicked: true } : view)),
  );
  await recordEvent(writer, campaign, { at, label, kind: 'click', reason: 'none' });
  const others = (await openLeads(writer, at)).filter((lead) => lead.label.ad !== label.ad);
  save(writer, LEADS, [...others, { at, label, campaign, host, conversionUrl }]);
  return true;
}

function mark(writer: Writer, id: string, change: Partial<Placement>): Promise<void> {
  return update(writer, PLACEMENTS, (all) =>
    all.map((placement) => (placement.id === id ? { ...placement, ...change } : placement)),
  );
}
