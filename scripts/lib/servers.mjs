// Finds the PostgreSQL and nginx that tests start for themselves.
import { existsSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cacheDir, findOnPath, SetupError } from './run.mjs';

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
  { find: postgresFolder, 'apt-get': 'postgresql', dnf: 'postgresql-server' },
  { find: nginxPath, 'apt-get': 'nginx', dnf: 'nginx' },
  { find: opensslPath, 'apt-get': 'openssl', dnf: 'openssl' },
];

/** @returns {import('./packages.mjs').SystemPackage[]} */
export function missingServers() {
  return NEEDED.filter(({ find }) => !find());
}

/**
 * For a user who may not install system packages. conda-forge names them as Debian does.
 * @param {import('./job.mjs').Job} job
 * @returns {Promise<void>}
 */
export async function installServersFromConda(job) {
  const conda = findOnPath(['micromamba', 'mamba', 'conda']);
  if (conda) {
    job.say(`  from conda-forge, in ${prefix}`);
    rmSync(prefix, { recursive: true, force: true });
    const from = ['--override-channels', '--channel', 'conda-forge'];
    const names = NEEDED.map((each) => each['apt-get']);
    await job.run(conda, ['create', '--yes', '--prefix', prefix, ...from, ...names]);
  }
  const names = missingServers().map((each) => each['apt-get']);
  if (names.length > 0) {
    throw new SetupError(
      `Install ${names.join(' and ')} (on Debian: sudo apt-get install ${names.join(' ')}).`,
    );
  }
}
