// Runs tasks side by side, each as soon as those that it needs are done.
import { Job } from './job.mjs';
import { SetupError } from './run.mjs';
import { stampOf } from './stamps.mjs';

/**
 * @typedef {object} Task
 * @property {string} name
 * @property {string} title what it does, for the log
 * @property {(job: Job) => Promise<void>} run
 * @property {string[]} [needs] tasks that must succeed first
 * @property {string} [lane] tasks of one lane take turns, in the order in which they are listed
 * @property {boolean} [spare] it gets only the processor time that other tasks leave
 * @property {boolean} [shown] its programs' output is printed as it comes
 * @property {() => boolean} [isDone] whether there is nothing to do
 * @property {import('./stamps.mjs').Files} [files] it runs only when one of these has changed
 */

/** @typedef {{ name: string, state: string, from: number, to: number, cpu: number }} Outcome */

/**
 * Runs the named tasks and all that they need. A failure stops only the tasks that need it.
 * @param {Task[]} tasks each listed after those that it needs
 * @param {string[]} names
 * @param {{ alone?: boolean, summary?: boolean }} [options] `alone` leaves out what they need
 * @returns {Promise<void>}
 */
export async function runTasks(tasks, names, { alone = false, summary = false } = {}) {
  const unknown = names.find((name) => !tasks.some((task) => task.name === name));
  if (unknown) {
    throw new SetupError(`no task "${unknown}"; use ${tasks.map(({ name }) => name).join(', ')}`);
  }
  const wanted = new Set(names);
  for (const { name, needs = [] } of alone ? [] : tasks.toReversed()) {
    if (wanted.has(name)) for (const need of needs) wanted.add(need);
  }

  /** @type {Map<string, Promise<boolean>>} */
  const succeeded = new Map();
  /** @type {Map<string | undefined, Promise<boolean>>} */
  const lanes = new Map();
  /** @type {Outcome[]} */
  const outcomes = [];
  for (const task of tasks.filter(({ name }) => wanted.has(name))) {
    const needed = (task.needs ?? []).flatMap((name) => succeeded.get(name) ?? []);
    const result = Promise.all([Promise.all(needed), lanes.get(task.lane)]).then(
      ([results]) => results.every(Boolean) && perform(task, outcomes),
    );
    succeeded.set(task.name, result);
    if (task.lane) lanes.set(task.lane, result);
  }
  await Promise.all(succeeded.values());

  if (summary) printSummary(outcomes);
  const failed = outcomes.filter(({ state }) => state === 'failed').map(({ name }) => name);
  if (failed.length > 0) throw new SetupError(`failed: ${failed.join(', ')}`);
}

/**
 * @param {Task} task
 * @param {Outcome[]} outcomes
 * @returns {Promise<boolean>} whether it succeeded
 */
async function perform(task, outcomes) {
  const job = new Job(task);
  const from = process.uptime();
  let state = 'done';
  try {
    const stamp = task.files && stampOf(task.name, task.files);
    if (stamp?.isCurrent || task.isDone?.()) return true;
    job.say(`→ ${task.title}`);
    stamp?.remove();
    await task.run(job);
    stamp?.save();
    job.say(`✓ ${Math.round(process.uptime() - from)} s`);
  } catch (error) {
    state = 'failed';
    job.say(
      `✗ ${error instanceof SetupError ? error.message : /** @type {Error} */ (error).stack}`,
    );
  }
  outcomes.push({ name: task.name, state, from, to: process.uptime(), cpu: job.cpuSeconds });
  return state === 'done';
}

/**
 * @param {Outcome[]} outcomes
 * @returns {void}
 */
function printSummary(outcomes) {
  /** @type {(name: string, cells: (string | number)[], state?: string) => void} */
  const row = (name, cells, state = '') => {
    const texts = cells.map((cell) => (typeof cell === 'number' ? `${Math.round(cell)} s` : cell));
    console.error(`${name.padEnd(10)}${texts.map((text) => text.padStart(8)).join('')}  ${state}`);
  };
  console.error();
  row('Task', ['From', 'To', 'CPU']);
  for (const { name, from, to, cpu, state } of outcomes) row(name, [from, to, cpu], state);
  row('All', [0, process.uptime(), outcomes.reduce((sum, { cpu }) => sum + cpu, 0)]);
}
