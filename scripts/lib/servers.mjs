// Finds the PostgreSQL and nginx that tests start for themselves, installing them if need be.
import { existsSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { installPackages } from './packages.mjs';
import { cacheDir, findOnPath, run, SetupError, step } from './run.mjs';

const prefix = join(cacheDir, 'servers');
/** Debian keeps each major version here, off PATH. */
const DEBIAN_POSTGRES = '/usr/lib/postgresql';

/**
 * The program that a variable names, or the one on PATH, or in one of `folders`, or in our cache.
 * @param {string} name
 * @param {string} variable
 * @param {string[]} folders
 * @returns {string | null}
 */
function findProgram(name, variable, folders) {
  const chosen = process.env[variable];
  if (chosen && !existsSync(chosen)) throw new SetupError(`${variable}: ${chosen} does not exist`);
  const others = [...folders, join(prefix, 'bin')].map((folder) => join(folder, name));
  return chosen || (findOnPath([name]) ?? others.find((path) => existsSync(path)) ?? null);
}

/** @returns {string | null} the folder of `initdb` and `postgres` */
export function postgresFolder() {
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [];
  const folders = versions
    .sort((a, b) => Number(b) - Number(a))
    .map((version) => join(DEBIAN_POSTGRES, version, 'bin'));
  const initdb = findProgram('initdb', 'BLINDTAB_INITDB', folders);
  return initdb && dirname(realpathSync(initdb));
}

/** @returns {string | null} */
export function nginxPath() {
  return findProgram('nginx', 'BLINDTAB_NGINX', ['/usr/sbin']);
}

/** @returns {string | null} the program that makes the TLS test's certificate */
export function opensslPath() {
  return findProgram('openssl', 'BLINDTAB_OPENSSL', []);
}

const NEEDED = [
  { find: postgresFolder, name: 'postgresql', dnf: 'postgresql-server' },
  { find: nginxPath, name: 'nginx', dnf: 'nginx' },
  { find: opensslPath, name: 'openssl', dnf: 'openssl' },
];

/** @returns {void} */
export function ensureServers() {
  /** @type {() => typeof NEEDED} */
  const missing = () => NEEDED.filter(({ find }) => !find());
  if (missing().length === 0) return;
  installPackages(missing().map(({ name, dnf }) => ({ 'apt-get': name, dnf })));

  const conda = findOnPath(['micromamba', 'mamba', 'conda']);
  if (missing().length > 0 && conda) {
    step(`Installing PostgreSQL and nginx in ${prefix}`, () => {
      rmSync(prefix, { recursive: true, force: true });
      const from = ['--override-channels', '--channel', 'conda-forge'];
      run(conda, [
        'create',
        '--yes',
        '--prefix',
        prefix,
        ...from,
        ...NEEDED.map(({ name }) => name),
      ]);
    });
  }
  const names = missing().map(({ name }) => name);
  if (names.length > 0) {
    throw new SetupError(
      `Install ${names.join(' and ')} (on Debian: sudo apt-get install ${names.join(' ')}).`,
    );
  }
}
