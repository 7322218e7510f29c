// A month of commuting: two honest cars, and one of each kind of cheat.
import { setTimeout as sleep } from 'node:timers/promises';
import { memoryShelf } from '../../apps/shared/saved.ts';
import type { Fix } from '../../apps/toll/track.ts';
import { createWallet, type Wallet } from '../../apps/toll/wallet.ts';
import { toBase64 } from '../../protocol/bytes.ts';
import { dateOf } from '../../protocol/time.ts';
import { CASE_KINDS } from '../../protocol/toll/cases.ts';
import { DAY_SECONDS, monthStart } from '../../protocol/toll/terms.ts';
import { core } from '../../server/modules/toll/core.ts';
import { monthRow } from '../../server/store/toll/months.ts';
import { COMMUTE, SITES } from './route.ts';
import type { Town } from './town.ts';
import { type Car, worldOf } from './world.ts';

export interface DriverReport {
  plate: string;
  habit: string;
  bought: number;
  /** Slots in which the wallet sent a token. */
  driven: number;
  refunded: number;
  /** Millionths. */
  toll: number;
  fines: number;
  cases: string[];
}

export interface Telling {
  say(line: string): void;
  /** Between days. */
  pauseMs: number;
  signal: AbortSignal;
}

const HABITS = {
  HONEST1: 'commutes each weekday',
  HONEST2: 'drives on Mondays',
  SILENT: 'switches off on the 10th',
  CLONED: 'copies its wallet to a second car',
  REFUNDS: 'hands back used tokens',
};
type Plate = keyof typeof HABITS;

/** Enough for a month of the commute in `basic`. */
const PACKS = 3;

const CHEATING_DAY = 10;

export async function driveMonth(
  town: Town,
  month: number,
  telling: Telling,
): Promise<DriverReport[]> {
  const { say, signal } = telling;
  const { scheme } = town.toll.settings;
  const cars = new Map<Plate, { car: Car; device: Map<string, string>; slots: Set<number> }>();
  for (const plate of Object.keys(HABITS) as Plate[]) {
    const device = new Map<string, string>();

    const car = await worldOf(town.toll, town.url).car(plate, { shelf: memoryShelf(device) });
    const bought = await car.buy(scheme === 'timed' ? {} : { packs: PACKS });
    say(`${plate} registers, and gets ${bought} blind tokens. It ${HABITS[plate]}.`);
    cars.set(plate, { car, device, slots: new Set() });
    signal.throwIfAborted();
  }
  const unspent = cars.get('REFUNDS')?.device.get('toll-wallet') ?? '';

  /** Only the frames that matter are made: one a minute, and one under each gantry. */
  async function commute(plate: Plate, wallet: Wallet | null, start: number): Promise<string[]> {
    const outcomes: string[] = [];
    for (const { after, position } of COMMUTE) {
      const site = SITES.find((one) => one.after === after);
      if (!site && after % 60 !== 0) continue;
      const time = start + after;
      const frame = await wallet?.frame(time, position);
      if (frame) cars.get(plate)?.slots.add(Math.floor(time / core.slotSeconds(scheme)));
      const frames = frame ? [toBase64(frame)] : [];
      if (site) outcomes.push(await town.pass(site.name, { time, plate, frames }));
    }
    return outcomes;
  }

  /** The copy passes the far gantry at the moment when the first car passed the near one. */
  async function driveCopy(device: Map<string, string>, start: number): Promise<string> {
    const copy = createWallet({
      core,
      fetch,
      now: town.now,
      server: town.url,
      shelf: memoryShelf(device),
    });
    const [near, far] = SITES;
    const time = start + near.after;
    const frame = await copy.frame(time, (COMMUTE[far.after] as Fix).position);
    return town.pass(far.name, { time, plate: 'CLONED', frames: frame ? [toBase64(frame)] : [] });
  }

  const days = (monthStart(month + 1) - monthStart(month)) / DAY_SECONDS;
  for (let day = 1; day <= days; day++) {
    const start = monthStart(month) + (day - 1) * DAY_SECONDS + 8 * 3600;
    const weekday = new Date(start * 1000).getUTCDay();
    town.setTime(start * 1000);
    const outcomes: string[] = [];
    for (const [plate, { car, device }] of cars) {
      const isCheating = day === CHEATING_DAY;
      const drives = plate === 'HONEST1' ? weekday % 6 !== 0 : weekday === 1;
      if (!drives && !(isCheating && !plate.startsWith('HONEST'))) continue;
      const before = new Map(device);
      outcomes.push(
        ...(await commute(plate, isCheating && plate === 'SILENT' ? null : car, start)),
      );
      if (isCheating && plate === 'CLONED') outcomes.push(await driveCopy(before, start));
    }
    const counts = [...new Set(outcomes)].map(
      (outcome) => `${outcomes.filter((one) => one === outcome).length} ${outcome}`,
    );
    if (counts.length > 0) say(`${dateOf(Math.floor(start / DAY_SECONDS))}  ${counts.join(', ')}`);
    await sleep(telling.pauseMs, null, { signal });
  }

  await endMonth(town, month, signal);
  say('Every gantry has uploaded, so the month closes and the refunds open.\n');
  cars.get('REFUNDS')?.device.set('toll-wallet', unspent);
  const reports: DriverReport[] = [];
  for (const [plate, { car, slots }] of cars) {
    await car.refund();
    const { holdings, lines, cases } = await car.statement();
    const paid = (...kinds: string[]): number =>
      lines.reduce((sum, { kind, amount }) => sum - (kinds.includes(kind) ? amount : 0), 0);
    reports.push({
      ...{ plate, habit: HABITS[plate], driven: slots.size },
      bought: holdings[0]?.issued ?? 0,
      refunded: holdings[0]?.refunded ?? 0,
      toll: paid('tokens', 'refund'),
      fines: paid('fine'),
      cases: [...new Set(cases.map(({ kind }) => CASE_KINDS[kind]))],
    });
  }
  return reports;
}

/** Moves the clock past the month, and waits for the gantries' uploads and the server's job. */
export async function endMonth(town: Town, month: number, signal: AbortSignal): Promise<void> {
  town.setTime(Math.max(town.now(), 1000 * (monthStart(month + 1) + 300)));
  while ((await monthRow(town.toll.store, month))?.state === 'open')
    await sleep(100, null, { signal });
}
