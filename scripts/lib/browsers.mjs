// Finds a Chromium and a Firefox for the browser tests, installing them where that is allowed.
import { existsSync } from 'node:fs';
import { findOnPath, output, run, SetupError, step } from './run.mjs';

/** Google's own Chrome ignores `--load-extension`, so it is not listed. */
const BROWSERS = {
  chromium: {
    variable: 'BLINDTAB_CHROMIUM',
    programs: ['chromium', 'chromium-browser'],
    application: '/Applications/Chromium.app/Contents/MacOS/Chromium',
    packages: { 'apt-get': 'chromium', dnf: 'chromium' },
  },
  firefox: {
    variable: 'BLINDTAB_FIREFOX',
    programs: ['firefox-esr', 'firefox'],
    application: '/Applications/Firefox.app/Contents/MacOS/firefox',
    packages: { 'apt-get': 'firefox-esr', dnf: 'firefox' },
  },
};

/** @typedef {keyof typeof BROWSERS} BrowserName */

/**
 * The program that its setting names, or else the one that is installed.
 * @param {BrowserName} name
 * @returns {string | null}
 */
function findBrowser(name) {
  const { variable, programs, application } = BROWSERS[name];
  const chosen = process.env[variable];
  if (chosen && !existsSync(chosen)) throw new SetupError(`${variable}: ${chosen} does not exist`);
  return chosen || (findOnPath(programs) ?? (existsSync(application) ? application : null));
}

/**
 * @param {BrowserName} name
 * @returns {string}
 */
export function browserPath(name) {
  const path = findBrowser(name);
  if (path) return path;
  const { variable, packages } = BROWSERS[name];
  throw new SetupError(
    `Install ${name} (on Debian: sudo apt-get install ${packages['apt-get']}), or set ${variable} to its program.`,
  );
}

/** @returns {void} */
export function ensureBrowsers() {
  const names = /** @type {BrowserName[]} */ (Object.keys(BROWSERS));
  const missing = names.filter((name) => !findBrowser(name));
  if (missing.length > 0) install(missing);
  names.forEach(browserPath);
}

/**
 * Does nothing unless this user may install packages without a password.
 * @param {BrowserName[]} names
 * @returns {void}
 */
function install(names) {
  const manager = /** @type {const} */ (['apt-get', 'dnf']).find((name) => findOnPath([name]));
  const isRoot = process.getuid?.() === 0;
  if (!manager || (!isRoot && output('sudo', ['-n', 'true']) === null)) return;

  /** @type {(args: string[]) => void} */
  const manage = (args) => {
    const command = ['DEBIAN_FRONTEND=noninteractive', manager, ...args];
    if (isRoot) run('env', command);
    else run('sudo', ['-n', 'env', ...command]);
  };
  const packages = names.map((name) => BROWSERS[name].packages[manager]);
  try {
    step(`Installing ${packages.join(' and ')} with ${manager}`, () => {
      if (manager === 'apt-get') manage(['update']);
      manage(['install', '-y', ...packages]);
    });
  } catch (error) {
    // The caller goes on to say what is still missing, and how to supply it.
    if (!(error instanceof SetupError)) throw error;
    console.error(error.message);
  }
}
