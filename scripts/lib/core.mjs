// Builds the Rust core into dist/core: the WASM module, the Node addon and their types.
import { copyFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, step } from './run.mjs';
import { cargo, WASM_TARGET, workspace } from './rust.mjs';

const target = process.env.CARGO_TARGET_DIR ?? join(workspace, 'target');
const out = join(root, 'dist', 'core');

/** @returns {void} */
export function buildCore() {
  mkdirSync(out, { recursive: true });
  step('Building the core for Node', buildAddon);
  step('Building the core for browsers', () => buildWasm('blindtab-wasm', 'wasm'));
}

/**
 * @param {string} crate
 * @param {string} name of the module in dist/core
 * @returns {void}
 */
function buildWasm(crate, name) {
  cargo(['build', '--locked', '--profile', 'wasm', '--target', WASM_TARGET, '--package', crate]);
  const module = join(target, WASM_TARGET, 'wasm', `${crate.replaceAll('-', '_')}.wasm`);
  cargo(['run', '--locked', '--package', 'xtask', '--', module, out, name]);
}

/** @returns {void} */
function buildAddon() {
  const types = join(target, 'napi-types');
  mkdirSync(types, { recursive: true });
  cargo(['build', '--locked', '--release', '--package', 'blindtab-node'], {
    env: { ...process.env, NAPI_TYPE_DEF_TMP_FOLDER: types },
  });

  const library = process.platform === 'darwin' ? 'libblindtab_node.dylib' : 'libblindtab_node.so';
  const addon = join(out, `core.${process.platform}-${process.arch}.node`);
  // Writing over a library in place would crash any process that has it loaded.
  copyFileSync(join(target, 'release', library), `${addon}.new`);
  renameSync(`${addon}.new`, addon);

  const exports = readExports(join(types, 'blindtab-node'));
  writeFileSync(join(out, 'node.js'), loader(exports));
  writeFileSync(join(out, 'node.d.ts'), declarations(exports));
}

/** @typedef {{ kind: string, name: string, def: string, js_doc: string }} Export */

/**
 * @param {string} path of the JSON lines that napi-derive writes
 * @returns {Export[]}
 */
function readExports(path) {
  return readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/**
 * @param {Export[]} exports
 * @returns {string}
 */
function loader(exports) {
  const names = exports.filter(({ kind }) => ['fn', 'struct', 'const'].includes(kind));
  return `import { createRequire } from 'node:module';
const addon = createRequire(import.meta.url)(\`./core.\${process.platform}-\${process.arch}.node\`);
export const { ${names.map(({ name }) => name).join(', ')} } = addon;
`;
}

/**
 * @param {Export[]} exports
 * @returns {string}
 */
function declarations(exports) {
  /** @type {(name: string) => string} */
  const methods = (name) =>
    exports
      .filter((item) => item.kind === 'impl' && item.name === name)
      .map(({ def }) => def)
      .join('\n');
  /** @type {Record<string, (item: Export) => string>} */
  const forms = {
    fn: ({ def }) => `export declare ${def}`,
    const: ({ def }) => def,
    interface: ({ name, def }) => `export interface ${name} {\n${def}\n}`,
    struct: ({ name, def }) => `export declare class ${name} {\n${def}\n${methods(name)}\n}`,
  };
  return exports
    .filter(({ kind }) => kind !== 'impl')
    .map((item) => {
      const form = forms[item.kind];
      if (!form) throw new Error(`no declaration for the ${item.kind} ${item.name}`);
      return `${item.js_doc}${form(item)}\n`;
    })
    .join('\n');
}
