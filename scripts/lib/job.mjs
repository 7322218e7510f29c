// The programs of one task: what they print, and what they cost.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants, setPriority } from 'node:os';
import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { root, SetupError } from './run.mjs';

/** Runs its arguments, then writes their CPU time to descriptor 3. Node cannot ask for a child's. */
const TIMED = '"$@" 3>&-; status=$?; times >&3; exit $status';

/** How long a program's output may stay open after it, in the hands of a process that it left. */
const LINGER_MS = 2000;

/** @typedef {import('node:stream').Readable} Readable */

export class Job {
  cpuSeconds = 0;
  #task;

  /** @param {import('./tasks.mjs').Task} task */
  constructor(task) {
    this.#task = task;
  }

  /**
   * Everything goes to standard error, which keeps standard output free for a command's JSON.
   * @param {string} line
   * @returns {void}
   */
  say(line) {
    console.error(`${this.#task.name.padEnd(10)} ${line}`.trimEnd());
  }

  /**
   * Runs a program to its end. Unless the task is `shown`, its output appears only if it fails.
   * @param {string} program
   * @param {string[]} args
   * @param {{ cwd?: string, env?: NodeJS.ProcessEnv, timeout?: number }} [options]
   * @returns {Promise<void>}
   */
  async run(program, args, { cwd = root, env = {}, timeout } = {}) {
    // A time limit must end the program itself, not a shell around it.
    const script = timeout ? 'exec "$@" 3>&-' : TIMED;
    const child = spawn('/bin/sh', ['-c', script, 'sh', program, ...args], {
      cwd,
      env: { ...process.env, ...env },
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      timeout,
    });
    if (this.#task.spare && child.pid) setPriority(child.pid, constants.priority.PRIORITY_LOW);

    const [, stdout, stderr, times] = /** @type {Readable[]} */ (child.stdio);
    const outputs = /** @type {Readable[]} */ ([stdout, stderr]);
    /** @type {string[]} */
    const held = [];
    for (const input of outputs) {
      createInterface({ input }).on('line', (line) => {
        if (this.#task.shown) this.say(`│ ${line}`);
        else held.push(line);
      });
    }
    child.once('exit', () => {
      for (const stream of outputs) setTimeout(() => stream.destroy(), LINGER_MS).unref();
    });
    const [spent, [status, signal]] = await Promise.all([
      text(/** @type {Readable} */ (times)),
      once(child, 'close'),
    ]);
    for (const [, minutes, seconds] of spent.matchAll(/(\d+)m([\d.]+)/g)) {
      this.cpuSeconds += 60 * Number(minutes) + Number(seconds);
    }

    if (status === 0) return;
    for (const line of held) this.say(`│ ${line}`);
    const command = [basename(program), ...args].join(' ');
    throw new SetupError(`\`${command}\` failed (${signal ?? `exit code ${status}`})`);
  }
}
