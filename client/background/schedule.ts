// When each task is due. Times come from the clock, random draws and the server's refusals, and
// never from what the person browsed, saw or clicked.
import type { Refusal } from '../../protocol/errors.ts';
import { DAY_MS, dayOf, HOUR_MS } from '../../protocol/time.ts';
import type { Outcome } from '../api/background.ts';
import { between } from '../random.ts';
import { type Due, SCHEDULE, type Schedule, TASKS, type Task } from '../store/network.ts';
import { load, save } from '../store/record.ts';
import { faultOf, refusalOf } from './faults.ts';
import type { Run } from './run.ts';

export const MINUTE_MS = 60_000;
const LONGEST_RETRY_MS = 2 * HOUR_MS;
/** No task is ever set further ahead, unless the clock has since been set back. */
const HORIZON_MS = 2 * DAY_MS;

/** The schedule, after starting it if it is missing or was made under another clock. */
export function openSchedule(run: Run): Promise<Schedule> {
  return reschedule(run, (schedule) => schedule);
}

function reschedule(run: Run, change: (schedule: Schedule) => Schedule): Promise<Schedule> {
  return run.write(async (writer) => {
    const now = run.now();
    const held = await load(writer, SCHEDULE);
    const sound = held && TASKS.every((task) => held[task].at <= now + HORIZON_MS);
    const schedule = change(sound ? held : firstSchedule(run, now));
    if (schedule !== held) save(writer, SCHEDULE, schedule);
    return schedule;
  });
}

function firstSchedule({ random }: Run, now: number): Schedule {
  const seal = dueAt(between(random, now, (dayOf(now) + 1) * DAY_MS));
  return { sync: dueAt(now), tokens: dueAt(now), send: dueAt(now), fetch: dueAt(now), seal };
}

function dueAt(at: number): Due {
  return { at, failures: 0, fault: null };
}

/** Runs a task, which says whether it had anything to do, and sets its next time. */
export async function attempt(
  run: Run,
  task: Task,
  body: () => Promise<boolean>,
): Promise<Outcome> {
  const started = run.now();
  try {
    const state = (await body()) ? 'done' : 'already';
    await reschedule(run, (schedule) => ({
      ...schedule,
      [task]: dueAt(nextTime(run, task, started)),
    }));
    return { state };
  } catch (error) {
    const refusal = refusalOf(error);
    const fault = faultOf(refusal, run.now());
    await reschedule(run, (schedule) => {
      const { failures } = schedule[task];
      const at = run.now() + retryDelay(run, failures, refusal);
      return { ...schedule, [task]: { at, failures: failures + 1, fault } };
    });
    return { state: 'failed', fault };
  }
}

function nextTime({ random }: Run, task: Task, started: number): number {
  const tomorrow = (dayOf(started) + 1) * DAY_MS;
  if (task === 'fetch' || task === 'seal') return between(random, tomorrow, tomorrow + DAY_MS);
  return task === 'sync' ? started + between(random, 4 * HOUR_MS, 8 * HOUR_MS) : started;
}

function retryDelay({ random }: Run, failures: number, { retryAfter = 0 }: Refusal): number {
  const delay = Math.min(Math.max(MINUTE_MS * 2 ** failures, 1000 * retryAfter), LONGEST_RETRY_MS);
  return between(random, delay, 2 * delay);
}

/** A ballot or a fetch right after a request with the device's key would be linked to that key. */
export async function keepQuiet(run: Run): Promise<void> {
  await reschedule(run, (schedule) => {
    const later = (due: Due, longest: number): Due => ({
      ...due,
      at: Math.max(due.at, run.now() + between(run.random, 2 * MINUTE_MS, longest * MINUTE_MS)),
    });
    // A new device has no ad until its first fetch, so that waits least.
    const { send, seal, fetch } = schedule;
    return { ...schedule, send: later(send, 60), seal: later(seal, 60), fetch: later(fetch, 15) };
  });
}
