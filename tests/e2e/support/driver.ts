// What a test needs of a browser. Chromium has it through Playwright, and Firefox through BiDi.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';

export type BrowserName = 'chromium' | 'firefox';
export type Key = 'Enter' | 'Tab' | 'Escape';

export interface LaunchOptions {
  /** The profile's folder. Launching on it again is a restart. */
  profile: string;
  /** An unpacked extension's folder. */
  extension?: string;
  /** The port of the proxy that gets every request, those for loopback too. */
  proxyPort: number;
}

export interface Driver {
  /** Such as `chrome-extension://ID`. */
  extensionOrigin: string;
  /** Holds all of the browser's processes. */
  processGroup: number;
  openBlank(): Promise<RawTab>;
  /** Every open tab. The same tab is always the same object. */
  tabs(): Promise<RawTab[]>;
  /** Opens a private window on the browser's new-tab address. */
  openPrivate(): Promise<RawTab>;
  /** Ends the browser at once, with no chance to save anything. */
  kill(): Promise<void>;
}

export interface RawTab {
  /** Evaluates an expression in the page's own world. It must give a string. */
  run(expression: string): Promise<string>;
  navigate(url: string): Promise<void>;
  click(x: number, y: number, button: 'left' | 'middle', count: number): Promise<void>;
  type(text: string): Promise<void>;
  press(key: Key): Promise<void>;
  chooseFile(selector: string, path: string): Promise<void>;
  resize(width: number, height: number, pixelRatio: number): Promise<void>;
  screenshot(): Promise<Buffer>;
  bringToFront(): Promise<void>;
  close(): Promise<void>;
}

/** Starts a browser in a process group of its own, and reads its debugging address. */
export async function startProcess(program: string, args: string[], env = {}) {
  const child = spawn(program, args, {
    detached: true,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const killNow = () => killGroup(child);
  process.once('exit', killNow);
  const address = await new Promise<string>((resolve, reject) => {
    let log = '';
    child.once('error', reject);
    child.once('exit', () => reject(new Error(`${program} ended at its start:\n${log}`)));
    child.stderr.on('data', (chunk) => {
      log = (log + chunk).slice(-4000);
      const found = log.match(/(ws:\/\/\S+)\s/)?.[1];
      if (found) resolve(found);
    });
  });
  async function kill() {
    process.off('exit', killNow);
    if (child.exitCode !== null || child.signalCode !== null) return;
    const ended = once(child, 'exit');
    killNow();
    await ended;
  }
  return { address, kill, processGroup: child.pid ?? 0 };
}

function killGroup({ pid }: ChildProcess) {
  try {
    if (pid) process.kill(-pid, 'SIGKILL');
  } catch {
    // It has ended by itself.
  }
}
