// Installs programs that tests need with the system's package manager, where that is allowed.
import { findOnPath, output, SetupError } from './run.mjs';

/** @typedef {{ 'apt-get': string, dnf: string }} SystemPackage its name under each manager */

/** What a package only recommends would double the download. */
const LEAN = { 'apt-get': '--no-install-recommends', dnf: '--setopt=install_weak_deps=False' };

/**
 * Does nothing unless this user may install packages without a password. It never fails: the
 * caller looks again, and says what is still missing and how to supply it.
 * @param {import('./job.mjs').Job} job
 * @param {SystemPackage[]} packages
 * @returns {Promise<void>}
 */
export async function installPackages(job, packages) {
  const manager = /** @type {const} */ (['apt-get', 'dnf']).find((name) => findOnPath([name]));
  const isRoot = process.getuid?.() === 0;
  if (!manager || (!isRoot && output('sudo', ['-n', 'true']) === null)) return;

  /** @type {(args: string[]) => Promise<void>} */
  const manage = (args) => {
    const command = ['DEBIAN_FRONTEND=noninteractive', manager, ...args];
    return isRoot ? job.run('env', command) : job.run('sudo', ['-n', 'env', ...command]);
  };
  const names = packages.map((each) => each[manager]);
  job.say(`  ${names.join(', ')}, with ${manager}`);
  try {
    if (manager === 'apt-get') await manage(['update']);
    await manage(['install', '-y', LEAN[manager], ...names]);
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    job.say(error.message);
  }
}
