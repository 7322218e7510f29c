// The licences of the crates that are compiled into the core, which must travel with it.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { WASM_TARGET, workspace } from './rust.mjs';

/**
 * @typedef {object} Crate
 * @property {string} id
 * @property {string} name
 * @property {string} version
 * @property {string} license
 * @property {string | null} source null for our own
 * @property {string} manifest_path
 * @property {{ kind: string[] }[]} targets
 */
/** @typedef {{ id: string, deps: { pkg: string, dep_kinds: { kind: string | null }[] }[] }} Node */

/**
 * @param {string[]} roots the names of the crates that are shipped
 * @returns {string} Markdown
 */
export function noticesOf(roots) {
  const platforms = ['host-tuple', WASM_TARGET].flatMap((each) => ['--filter-platform', each]);
  const args = ['metadata', '--locked', '--quiet', '--format-version', '1', ...platforms];
  /** @type {{ packages: Crate[], resolve: { nodes: Node[] } }} */
  const { packages, resolve } = JSON.parse(
    execFileSync('cargo', args, { cwd: workspace, encoding: 'utf8', maxBuffer: 2 ** 28 }),
  );

  const linked = new Set(packages.filter(({ name }) => roots.includes(name)));
  for (const crate of linked) {
    for (const { pkg, dep_kinds } of resolve.nodes.find(({ id }) => id === crate.id)?.deps ?? []) {
      const used = packages.find(({ id }) => id === pkg);
      const isMacro = used?.targets.some(({ kind }) => kind.includes('proc-macro'));
      if (used && !isMacro && dep_kinds.some(({ kind }) => kind === null)) linked.add(used);
    }
  }

  /** @type {Map<string, string[]>} */
  const byText = new Map();
  for (const crate of packages.filter((each) => each.source && linked.has(each))) {
    const text = licenceOf(crate);
    byText.set(text, [...(byText.get(text) ?? []), `${crate.name} ${crate.version}`]);
  }
  const sections = [...byText].map(([text, names]) => `## ${names.join(', ')}\n\n${text}\n`);
  return ['# Licences of the Rust crates in the core\n', ...sections].join('\n');
}

/**
 * Where a crate offers a choice, we take MIT.
 * @param {Crate} crate
 * @returns {string}
 */
function licenceOf({ manifest_path, license }) {
  const folder = dirname(manifest_path);
  const files = readdirSync(folder).filter((name) => /^(licen[cs]e|copying)/i.test(name));
  const mit = license.includes(' AND ') ? [] : files.filter((name) => /mit/i.test(name));
  const texts = (mit.length > 0 ? mit : files).map((name) =>
    readFileSync(join(folder, name), 'utf8').trim(),
  );
  return texts.join('\n\n') || `Under ${license}. The crate has no licence file.`;
}
