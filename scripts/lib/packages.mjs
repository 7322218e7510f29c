// Installs programs that tests need with the system's package manager, where that is allowed.
import { findOnPath, output, run, SetupError, step } from './run.mjs';

/** @typedef {{ 'apt-get': string, dnf: string }} SystemPackage its name under each manager */

/**
 * Does nothing unless this user may install packages without a password. It never fails: the
 * caller looks again, and says what is still missing and how to supply it.
 * @param {SystemPackage[]} packages
 * @returns {void}
 */
export function installPackages(packages) {
  const manager = /** @type {const} */ (['apt-get', 'dnf']).find((name) => findOnPath([name]));
  const isRoot = process.getuid?.() === 0;
  if (!manager || (!isRoot && output('sudo', ['-n', 'true']) === null)) return;

  /** @type {(args: string[]) => void} */
  const manage = (args) => {
    const command = ['DEBIAN_FRONTEND=noninteractive', manager, ...args];
    if (isRoot) run('env', command);
    else run('sudo', ['-n', 'env', ...command]);
  };
  const names = packages.map((each) => each[manager]);
  try {
    step(`Installing ${names.join(' and ')} with ${manager}`, () => {
      if (manager === 'apt-get') manage(['update']);
      manage(['install', '-y', ...names]);
    });
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    console.error(error.message);
  }
}
