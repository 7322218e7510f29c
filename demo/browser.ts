// Offers to open a browser that has the extension in it, on a profile of its own.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline/promises';
import { distPath } from './processes.ts';

/** Google's own Chrome ignores `--load-extension`, and Firefox has no such flag. */
const PROGRAMS = [
  process.env.BLINDTAB_CHROMIUM,
  'chromium',
  'chromium-browser',
  'brave-browser',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
];

export interface BrowserOptions {
  profile: string;
  url: string;
  /** Open it without asking. */
  open: boolean;
  signal: AbortSignal;
}

/** Resolves when the offer is declined or the browser has closed, which `signal` also makes it do. */
export async function offerBrowser({ profile, url, open, signal }: BrowserOptions): Promise<void> {
  const program = PROGRAMS.find((name) => name && spawnSync(name, ['--version']).status === 0);
  if (!program) {
    console.log(
      'With Chromium installed, or named in BLINDTAB_CHROMIUM, the demo can do that for you.',
    );
    return;
  }
  if (!open && !(await agrees(`Open ${program} with the extension in it? [Y/n] `, signal))) return;

  const browser = spawn(
    program,
    [
      `--user-data-dir=${profile}`,
      `--load-extension=${distPath('extension/chrome')}`,
      '--no-first-run',
      '--no-default-browser-check',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      // Chromium will not start as root with its sandbox on.
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      url,
    ],
    { stdio: 'ignore' },
  );
  signal.addEventListener('abort', () => browser.kill());
  const [code] = await once(browser, 'exit');
  if (code && !signal.aborted) console.log(`${program} did not start. Is there a display?`);
}

async function agrees(question: string, signal: AbortSignal): Promise<boolean> {
  if (!process.stdin.isTTY) {
    console.log('Or run `npm start -- --open`, which opens Chromium with the extension in it.');
    return false;
  }
  // Without `terminal: false`, readline would keep Ctrl-C for itself.
  const terminal = createInterface({
    input: process.stdin,
    output: process.stdout,
    terminal: false,
  });
  try {
    return /^(y|yes|)$/i.test((await terminal.question(question, { signal })).trim());
  } catch {
    return false;
  } finally {
    terminal.close();
  }
}
