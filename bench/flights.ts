// Flies campaigns over a real impression log, with the shipped pacing formula and ledger.
//
// Each row of the log is a chance to show an ad, its `tag` is the viewer's topic, and its six days
// repeat. Devices choose as the client does: one draw against each campaign's rate, targeted ads
// before untargeted ones, three views a day at most. Each reports once a day, at a random time.
import { readTableFile } from '../host/table.ts';
import { DAY_MS, HOUR_MS } from '../protocol/time.ts';
import { owedMicros, withDelivery, worth } from '../server/billing/ledger.ts';
import { nextRate, type PacingDay } from '../server/billing/rate.ts';
import { balancesFrom } from '../server/store/balances.ts';

const PRICE = { basis: 'cpm', micros: 10_000_000 } as const;
const MICROS_PER_VIEW = PRICE.micros / 1000;
const CAP_PER_DAY = 3;
/** The log's days begin at midnight in China. */
const LOG_ZONE_MS = 8 * HOUR_MS;

interface Chance {
  user: number;
  topic: string;
  /** From 0 to 1. */
  timeOfDay: number;
}

export interface Traffic {
  days: Chance[][];
  /** The same, for one topic alone. */
  daysOf: Map<string | null, Chance[][]>;
  users: number;
  /** Mean chances a day for each topic, largest first, after null for all of them. */
  audiences: [string | null, number][];
}

export interface Flight {
  topic: string | null;
  /** In views. */
  budget: number;
}

export interface Conditions {
  days: number;
  /** The day of the log on which the flights start. */
  offset: number;
  /** How many whole days' ballots are still unopened when a rate is set. */
  lag: number;
  /** The standard error of one day's views. */
  noise: number;
  random(): number;
}

/** Each as a share of the flight's budget. */
export interface Landing {
  delivered: number;
  billed: number;
  /** The least and the most that was ever on its bill. */
  range: [number, number];
}

export async function readTraffic(path: string): Promise<Traffic> {
  const columns = ['time_s', 'user_id', 'tag'];
  const { header, rows } = await readTableFile(path, {
    isColumn: (key) => ['times', 'userid', 'tag'].includes(key),
    expected: columns.join(', '),
    maxBytes: 2 ** 26,
    maxRows: 2 ** 20,
  });
  const users = new Map<string, number>();
  const days = new Map<number, Chance[]>();
  const sizes = new Map<string, number>();
  for (const { cells } of rows) {
    const [time, id = '', topic = ''] = columns.map((column) => cells[header.indexOf(column)]);
    const moment = (1000 * Number(time) + LOG_ZONE_MS) / DAY_MS;
    const user = users.get(id) ?? users.size;
    users.set(id, user);
    const day = days.get(Math.floor(moment)) ?? [];
    days.set(Math.floor(moment), day);
    day.push({ user, topic, timeOfDay: moment % 1 });
    sizes.set(topic, (sizes.get(topic) ?? 0) + 1);
  }
  const whole = [...days.values()].filter((day) => day.length > rows.length / 20);
  const topics = [...sizes].filter(([topic]) => topic !== '').sort((a, b) => b[1] - a[1]);
  const audiences = [[null, rows.length] as const, ...topics];
  return {
    days: whole,
    daysOf: new Map(
      topics.map(([name]) => [name, whole.map((day) => day.filter(({ topic }) => topic === name))]),
    ),
    users: users.size,
    audiences: audiences.map(([topic, size]) => [topic, size / whole.length]),
  };
}

/** The flights run at the same time, and compete for the same chances. */
export function fly(traffic: Traffic, flights: Flight[], conditions: Conditions): Landing[] {
  const { days, offset, lag, noise, random } = conditions;
  const accounts = flights.map((flight) => ({
    ...flight,
    history: [] as PacingDay[],
    /** True views, by the day of the ballot that carries them. */
    sent: new Array<number>(days + 1).fill(0),
    balance: balancesFrom([]).of(''),
    bills: [0],
    rate: 0,
    seen: new Uint8Array(traffic.users),
  }));
  const chances =
    (flights.length === 1 && traffic.daysOf.get(flights[0]?.topic ?? null)) || traffic.days;
  type Account = (typeof accounts)[number];

  function open(account: Account, day: number): void {
    const gaussian = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
    const views = (account.sent[day] ?? 0) + Math.round(noise * gaussian);
    Object.assign(account.history[day] ?? {}, { opened: 1, views, variance: noise ** 2 });
    const limits = { budget: account.budget * MICROS_PER_VIEW, allowance: Infinity };
    account.balance = withDelivery(
      account.balance,
      worth(PRICE, { views, clicks: 0 }),
      limits,
      day,
    );
    account.bills.push(account.balance.billed / limits.budget);
  }

  for (let day = 0; day < days; day++) {
    for (const account of accounts) {
      if (day > lag) open(account, day - lag - 1);
      const rate = nextRate({
        history: account.history,
        budgetViews: account.budget,
        deliveredViews: owedMicros(account.balance) / MICROS_PER_VIEW,
        dailyViews: Infinity,
        daysLeft: days - day,
        networkViews: traffic.audiences[0]?.[1] ?? 0,
      });
      account.rate = account.balance.spent_day === null ? rate : 0;
      account.history.push({ rate: account.rate, opened: 0, views: 0, variance: 0 });
      account.seen.fill(0);
    }

    const shift = random();
    for (const { user, topic, timeOfDay } of chances[(day + offset) % chances.length] ?? []) {
      let winner: Account | undefined;
      let rank = 0;
      for (const account of accounts) {
        if ((account.topic ?? topic) !== topic || random() >= account.rate) continue;
        const draw = random() + (account.topic === null ? 0 : 1);
        if (draw <= rank || (account.seen[user] ?? 0) >= CAP_PER_DAY) continue;
        winner = account;
        rank = draw;
      }
      if (!winner) continue;
      const reportsAt = (shift + user * Math.SQRT2) % 1;
      const ballotDay = timeOfDay < reportsAt ? day : day + 1;
      winner.seen[user] = (winner.seen[user] ?? 0) + 1;
      winner.sent[ballotDay] = (winner.sent[ballotDay] ?? 0) + 1;
    }
  }

  return accounts.map((account) => {
    // An ended ad keeps its slot for a week, and so gets that week's noise.
    for (let day = days - lag - 1; day < days + 7; day++) open(account, day);
    const { sent, budget, bills } = account;
    const delivered = sent.reduce((total, views) => total + views, 0) / budget;
    return {
      delivered,
      billed: bills.at(-1) ?? 0,
      range: [Math.min(...bills), Math.max(...bills)],
    };
  });
}

/** Mulberry32: the same run every time. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** The 5th, 50th and 95th percentile. */
export function spreadOf(values: number[]): number[] {
  const sorted = values.toSorted((a, b) => a - b);
  return [0.05, 0.5, 0.95].map(
    (share) => Math.round(1000 * (sorted[Math.round(share * (sorted.length - 1))] ?? 0)) / 1000,
  );
}

/** Untargeted and the ten largest topics, each buying 10%, 25% or 50% of its audience. */
export function singleFlights({ audiences }: Traffic, days: number): Flight[] {
  return audiences
    .slice(0, 11)
    .flatMap(([topic, size]) =>
      [0.1, 0.25, 0.5].map((share) => ({ topic, budget: Math.round(share * size * days) })),
    );
}

/** Two on each of the five largest topics, and ten untargeted: together, 60% of all chances. */
export function rivalFlights({ audiences }: Traffic, days: number): Flight[] {
  const [[, all] = [null, 0], ...topics] = audiences;
  const targeted = topics
    .slice(0, 5)
    .flatMap(([topic, size]) =>
      [0.2, 0.4].map((share) => ({ topic, budget: Math.round(share * size * days) })),
    );
  const left = 0.6 * all * days - targeted.reduce((total, { budget }) => total + budget, 0);
  const untargeted = Array.from({ length: 10 }, (_, at) => ({
    topic: null,
    budget: Math.round((left * (at + 1)) / 55),
  }));
  return [...targeted, ...untargeted];
}
