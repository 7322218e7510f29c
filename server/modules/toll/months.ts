// A month's end: closing opens its refunds, and settling erases what was heard in it.
import { Refusal } from '../../../protocol/errors.ts';
import { DAY_SECONDS, monthName, monthStart } from '../../../protocol/toll/terms.ts';
import { type GantryRow, listGantries } from '../../store/toll/gantries.ts';
import { eraseHeard } from '../../store/toll/heard.ts';
import { eraseIssues, unfinishedRefunds } from '../../store/toll/holdings.ts';
import { advanceMonth, listMonths, monthRow } from '../../store/toll/months.ts';
import { commitRefund } from './refund.ts';
import type { Toll } from './toll.ts';

/** A frame of a month's last second is still accepted this long after. */
const SKEW_SECONDS = 2;

/** The names of those that may still hold frames of the month. */
export function lateGantries(gantries: readonly GantryRow[], month: number): string[] {
  const end = monthStart(month + 1) + SKEW_SECONDS;
  return gantries
    .filter(({ retired, through }) => !retired && through < end)
    .map(({ name }) => name);
}

/** Does nothing to a month that is closed. What a gantry in `writeOff` still holds is lost. */
export async function closeMonth(
  { store, seconds }: Toll,
  month: number,
  writeOff: readonly string[] = [],
): Promise<void> {
  const name = monthName(month);
  const row = await monthRow(store, month);
  if (!row) throw new Refusal('not_found', `there were no keys for ${name}`);
  if (row.state !== 'open') return;
  if (seconds() < monthStart(month + 1)) throw new Refusal('too_early', `${name} has not ended`);

  const gantries = await listGantries(store);
  const unknown = writeOff.find((given) => !gantries.some((gantry) => gantry.name === given));
  if (unknown) throw new Refusal('not_found', `there is no gantry named ${unknown}`);
  const late = lateGantries(gantries, month);
  const awaited = late.filter((gantry) => !writeOff.includes(gantry));
  if (awaited.length > 0) {
    throw new Refusal(
      'too_early',
      `${name} waits for the uploads of ${awaited.join(', ')}; sync them, or write them off`,
    );
  }
  const closing = { closed_at: seconds(), written_off: JSON.stringify(late) };
  await advanceMonth(store, month, 'open', { state: 'refunding', ...closing });
}

/** Closes each month that waits for nothing, and settles each whose refunds have ended. */
export async function advanceMonths(toll: Toll): Promise<void> {
  const { store, settings } = toll;
  for (const { month, state, closed_at, blocks } of await listMonths(store)) {
    if (state === 'open') {
      const hasEnded = toll.seconds() >= monthStart(month + 1);
      if (hasEnded && lateGantries(await listGantries(store), month).length === 0) {
        await closeMonth(toll, month);
      }
    } else if (state === 'refunding') {
      if (toll.seconds() < (closed_at ?? 0) + settings.refundDays * DAY_SECONDS) continue;
      for (const { account, kid } of await unfinishedRefunds(store, month)) {
        await commitRefund(toll, account, await toll.key(kid));
      }
      // A block that is out says that there is something to erase, also after a crash.
      await advanceMonth(store, month, 'refunding', { state: 'settled', blocks: blocks + 1 });
      await erase(toll, month);
    } else if (blocks > 0) await erase(toll, month);
  }
}

async function erase({ store }: Toll, month: number): Promise<void> {
  await eraseHeard(store, month);
  await eraseIssues(store, month);
  await advanceMonth(store, month, 'settled', { blocks: 0 });
}
