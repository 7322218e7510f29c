// Finds a Chromium and a Firefox for the browser tests.
import { existsSync } from 'node:fs';
import { findOnPath, SetupError } from './run.mjs';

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

export const BROWSER_NAMES = /** @type {BrowserName[]} */ (Object.keys(BROWSERS));

/** @returns {import('./packages.mjs').SystemPackage[]} */
export function missingBrowsers() {
  return BROWSER_NAMES.filter((name) => !findBrowser(name)).map((name) => BROWSERS[name].packages);
}
