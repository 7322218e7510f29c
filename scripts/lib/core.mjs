// Builds the Rust core into dist/core: Node addons, WASM modules and their types.
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { declarations, loader, readExports } from './addon-exports.mjs';
import { noticesOf } from './notices.mjs';
import { root } from './run.mjs';
import { cargo, WASM_TARGET, workspace } from './rust.mjs';

const target = process.env.CARGO_TARGET_DIR ?? join(workspace, 'target');
const out = join(root, 'dist', 'core');

/** @typedef {{ crate: string, name: string }} Output a crate, and its name in dist/core */
/** @typedef {{ addon: Output, wasm: Output }} Core */

/** The ads have a crate for each target, since their two sides share little. */
const ADS = {
  addon: { crate: 'blindtab-node', name: 'node' },
  wasm: { crate: 'blindtab-wasm', name: 'wasm' },
};

/**
 * @param {string} name `ads`, or a module
 * @returns {Core}
 */
function coreOf(name) {
  const crate = `blindtab-${name}-core`;
  return name === 'ads' ? ADS : { addon: { crate, name }, wasm: { crate, name: `wasm-${name}` } };
}

/** @returns {string[]} `ads`, and each protocol crate that has bindings of its own name */
function allCores() {
  const crates = readdirSync(join(workspace, 'crates'));
  return ['ads', ...crates.filter((name) => existsSync(join(workspace, 'bindings', name)))];
}

/**
 * Cargo's selection of every crate that ships. One selection gives a dependency one set of features,
 * so the tests reuse what the addons compiled.
 * @returns {string[]}
 */
export function shippedPackages() {
  const crates = readdirSync(join(workspace, 'crates')).map((name) => `blindtab-${name}`);
  return select([...crates, ...allCores().map((name) => coreOf(name).addon.crate)]);
}

/**
 * Cargo's arguments for the WASM modules.
 * @param {Core[]} cores
 * @returns {string[]}
 */
export function wasmModules(cores = allCores().map(coreOf)) {
  const crates = cores.map(({ wasm }) => wasm.crate);
  return ['--profile', 'wasm', '--target', WASM_TARGET, ...select(crates)];
}

/**
 * @param {string[]} crates
 * @returns {string[]}
 */
function select(crates) {
  return crates.flatMap((crate) => ['--package', crate]);
}

/**
 * @param {import('./job.mjs').Job} job
 * @param {string[]} [names] only these cores, whose crates may be ahead of Cargo.lock
 * @returns {Promise<void>}
 */
export async function buildCore(job, names) {
  const cores = (names ?? allCores()).map(coreOf);
  const build = names ? ['build'] : ['build', '--locked'];
  mkdirSync(out, { recursive: true });

  const addons = names ? select(cores.map(({ addon }) => addon.crate)) : shippedPackages();
  await cargo(job, [...build, '--release', ...addons]);
  for (const { addon } of cores) installAddon(addon);

  // Side by side, because the first ends on one processor while it optimises each module whole.
  await Promise.all([
    cargo(job, [...build, ...wasmModules(cores)]),
    cargo(job, [...build, '--package', 'xtask']),
  ]);
  await Promise.all(
    cores.map(async (core) => {
      const { crate, name } = core.wasm;
      const module = join(target, WASM_TARGET, 'wasm', `${crate.replaceAll('-', '_')}.wasm`);
      await job.run(join(target, 'debug', 'xtask'), [module, out, name]);
      if (core.wasm !== ADS.wasm) shareTypes(core);
    }),
  );
  if (names) return;
  const crates = cores.flatMap(({ addon, wasm }) => [addon.crate, wasm.crate]);
  writeFileSync(join(out, 'CORE-LICENSES.md'), noticesOf(crates));
}

/**
 * @param {Output} addon
 * @returns {void}
 */
function installAddon({ crate, name }) {
  const library = `lib${crate.replaceAll('-', '_')}.${process.platform === 'darwin' ? 'dylib' : 'so'}`;
  const addon = join(out, `${name}.${process.platform}-${process.arch}.node`);
  // Writing over a library in place would crash any process that has it loaded.
  copyFileSync(join(target, 'release', library), `${addon}.new`);
  renameSync(`${addon}.new`, addon);

  const exports = ['blindtab-bridge', crate].flatMap((each) => readExports(join(target, each)));
  writeFileSync(join(out, `${name}.js`), loader(name, exports));
  writeFileSync(join(out, `${name}.d.ts`), declarations(exports));
}

/**
 * A module's two builds have one source, so its WASM takes the addon's types.
 * @param {Core} core
 * @returns {void}
 */
function shareTypes({ addon, wasm }) {
  const path = join(out, `${wasm.name}.d.ts`);
  const declared = readFileSync(path, 'utf8').matchAll(/^export (?:function|class) (\w+)/gm);
  const names = [...declared].map(([, name]) => name).filter((name) => name !== 'initSync');
  writeFileSync(
    path,
    `import type * as addon from './${addon.name}.js';
export type * from './${addon.name}.js';
export { ${names.join(', ')} } from './${addon.name}.js';
/** What the addon and the WASM module both have. */
export type Core = Pick<typeof addon, ${names.map((name) => `'${name}'`).join(' | ')}>;
export function initSync(source: { module: Uint8Array }): unknown;
export default function init(): Promise<unknown>;
`,
  );
}
