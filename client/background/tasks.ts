// The order of the background's work, on its schedule and on demand.
import type { Background, Outcome } from '../api/background.ts';
import { forgetOld } from '../forget.ts';
import { BALLOTS, NETWORK, OUTBOX, type Schedule, type Task } from '../store/network.ts';
import { hasTokens, obtainTokens } from './admission.ts';
import { askForCreatives, openAnswer } from './creatives.ts';
import { refusalOf } from './faults.ts';
import { growPad } from './pad.ts';
import type { Run } from './run.ts';
import { attempt, keepQuiet, MINUTE_MS, openSchedule } from './schedule.ts';
import { sealBallot } from './seal.ts';
import { sendBallot } from './send.ts';
import { currentNetwork, requireNetwork, sync } from './sync.ts';

/** About two seconds of WASM. */
const SLICES_PER_TICK = 40;

/** Does what is due, and returns the time at which something next is. */
export async function tick(run: Run): Promise<number> {
  let schedule = await openSchedule(run);
  const due = (task: Task): boolean => schedule[task].at <= run.now();
  const fetches = run.creatives !== false;

  // A fetch needs the latest catalog, and a ballot today's manifest.
  const wantsSync = (fetches && due('fetch')) || (due('seal') && !(await currentNetwork(run)));
  if (due('sync') || (wantsSync && !schedule.sync.fault)) await syncTask(run);
  if (due('tokens') && (await admit(run))) schedule = await openSchedule(run);

  if (due('send') && (await run.get(OUTBOX))) await sendTask(run);
  if (due('seal')) await ballotTask(run);
  if (fetches && due('fetch')) await fetchTask(run);
  await openAnswer(run).catch(refusalOf);

  await run.write((writer) => forgetOld(writer, run.now()));
  const padLeft = await growIdlePad(run);
  return nextWake(run, await openSchedule(run), padLeft);
}

export async function sendNow(run: Run): ReturnType<Background['sendNow']> {
  const blocked = await getReady(run);
  const resent = (await run.get(OUTBOX)) ? await sendTask(run) : null;
  if (blocked || (await run.get(OUTBOX))) return blocked ?? resent ?? { state: 'already' };
  const sealed = await ballotTask(run);
  const ballot = (await run.get(BALLOTS)).at(-1);
  return {
    ...(sealed.state === 'already' ? (resent ?? sealed) : sealed),
    ...(ballot && { ballot }),
  };
}

export async function fetchNow(run: Run): Promise<Outcome> {
  const blocked = await getReady(run);
  if (blocked || run.creatives === false) return blocked ?? { state: 'already' };
  const outcome = await fetchTask(run);
  await openAnswer(run).catch(refusalOf);
  return outcome;
}

/** Syncs and gets tokens with no wait. Null if the device can go on. */
async function getReady(run: Run): Promise<Outcome | null> {
  const synced = await syncTask(run);
  if (synced.state === 'failed' && !(await currentNetwork(run))) return synced;
  const admitted = await admit(run);
  return admitted?.state === 'failed' ? admitted : null;
}

function syncTask(run: Run, options?: { mayMove: boolean }): Promise<Outcome> {
  return attempt(run, 'sync', () => sync(run, options).then(() => true));
}

/** Gets the epoch's tokens. Null if none is needed. */
async function admit(run: Run): Promise<Outcome | null> {
  const network = await currentNetwork(run);
  if (!network || (await hasTokens(run, network))) return null;
  // Before, in case the browser closes in between, and again after a slow reply.
  await keepQuiet(run);
  const outcome = await attempt(run, 'tokens', () => obtainTokens(run, network).then(() => true));
  await keepQuiet(run);
  return outcome;
}

function sendTask(run: Run): Promise<Outcome> {
  return attempt(run, 'send', () => sendBallot(run));
}

async function ballotTask(run: Run): Promise<Outcome> {
  const sealed = await attempt(run, 'seal', async () => sealBallot(run, await requireNetwork(run)));
  if (sealed.state !== 'done') return sealed;
  const sent = await sendTask(run);
  if (typeof (await run.get(NETWORK))?.moveTo === 'number') await syncTask(run, { mayMove: true });
  return sent;
}

function fetchTask(run: Run): Promise<Outcome> {
  return attempt(run, 'fetch', async () => {
    // An answer is still stored only if the browser closed before it was opened.
    await openAnswer(run);
    return askForCreatives(run);
  });
}

/** True if slices are still missing. If it fails, sealing meets the same fault and reports it. */
async function growIdlePad(run: Run): Promise<boolean> {
  const network = run.precompute === false ? null : await currentNetwork(run);
  if (!network) return false;
  return growPad(run, network, SLICES_PER_TICK).then(
    (left) => left > 0,
    (error) => !refusalOf(error),
  );
}

async function nextWake(run: Run, schedule: Schedule, padLeft: boolean): Promise<number> {
  const network = await currentNetwork(run);
  const times = [schedule.sync.at, schedule.seal.at];
  if (run.creatives !== false) times.push(schedule.fetch.at);
  if (network && !(await hasTokens(run, network))) times.push(schedule.tokens.at);
  if (await run.get(OUTBOX)) times.push(schedule.send.at);
  if (padLeft) times.push(run.now() + MINUTE_MS);
  return Math.max(run.now(), Math.min(...times));
}
