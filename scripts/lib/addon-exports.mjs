// An addon's loader and types, from the list of its exports that napi-derive writes.
import { readFileSync } from 'node:fs';

/** @typedef {{ kind: string, name: string, def: string, js_doc: string }} Export */

/**
 * Clippy checks a crate twice at once, and both runs append to the file, so a line may repeat.
 * @param {string} path of the JSON lines that napi-derive writes
 * @returns {Export[]}
 */
export function readExports(path) {
  const lines = new Set(readFileSync(path, 'utf8').trim().split('\n'));
  return [...lines].map((line) => JSON.parse(line));
}

/**
 * @param {string} addon its name in dist/core
 * @param {Export[]} exports
 * @returns {string}
 */
export function loader(addon, exports) {
  const names = exports.filter(({ kind }) => ['fn', 'struct', 'const'].includes(kind));
  return `import { createRequire } from 'node:module';
const addon = createRequire(import.meta.url)(\`./${addon}.\${process.platform}-\${process.arch}.node\`);
export const { ${names.map(({ name }) => name).join(', ')} } = addon;
`;
}

/**
 * @param {Export[]} exports
 * @returns {string}
 */
export function declarations(exports) {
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
