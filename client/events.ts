// Puts an event in the queue, flagged if it is the device's first of its kind for the campaign.
import { DAY_MS } from '../protocol/time.ts';
import { type AdEvent, CAMPAIGNS, LEADS, type Lead, QUEUE } from './store/counting.ts';
import { load, save, update } from './store/record.ts';
import type { Reader, Writer } from './store/storage.ts';

const MAX_CAMPAIGNS = 4096;
const CONVERSION_WINDOW_MS = 30 * DAY_MS;

export async function recordEvent(
  writer: Writer,
  campaign: string,
  event: Omit<AdEvent, 'first'>,
): Promise<void> {
  const all = await load(writer, CAMPAIGNS);
  const none = { campaign, view: 0, click: 0, conversion: 0 };
  const counts = all.find((item) => item.campaign === campaign) ?? none;
  const others = all.filter((item) => item !== counts).slice(1 - MAX_CAMPAIGNS);
  save(writer, CAMPAIGNS, [...others, { ...counts, [event.kind]: counts[event.kind] + 1 }]);
  await update(writer, QUEUE, (queue) => [...queue, { ...event, first: counts[event.kind] === 0 }]);
}

/** The clicks that may still convert, oldest first. */
export async function openLeads(reader: Reader, now: number): Promise<Lead[]> {
  return (await load(reader, LEADS)).filter(({ at }) => now - at <= CONVERSION_WINDOW_MS);
}
