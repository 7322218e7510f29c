// The default host table, made at build time from the name-suggestion-index package: OpenStreetMap's
// brands by category, with their sites from Wikidata.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CATEGORIES, SENSITIVE_CATEGORIES } from './host-categories.mjs';
import { root } from './run.mjs';

const PACKAGE = join(root, 'node_modules', 'name-suggestion-index');

/** A host with more topics sells everything, and says nothing of its visitor. */
const MAX_TOPICS = 3;

/** Some brands give one of these as their site. */
const PLATFORMS =
  /(^|\.)(amazon|apple|archive|facebook|google|instagram|linkedin|microsoft|twitter|vk|wikipedia|x|yahoo|yandex|youtube)(\.com?)?\.[a-z]+$/;

/**
 * Writes dist/hosts.json, and beside it the notice that must travel with it.
 * @returns {void}
 */
export function buildHostTable() {
  const dist = join(root, 'dist');
  mkdirSync(dist, { recursive: true });
  writeFileSync(join(dist, 'hosts.json'), JSON.stringify(hostTable()));
  writeFileSync(
    join(dist, 'hosts.LICENSE.txt'),
    'hosts.json is derived from name-suggestion-index, under the licence below,\n' +
      `and from Wikidata, under CC0.\n\n${readFileSync(join(PACKAGE, 'LICENSE.md'), 'utf8')}`,
  );
}

/** @returns {import('../../protocol/taxonomy.ts').HostTable} */
export function hostTable() {
  const { nsi } = JSON.parse(readFileSync(join(PACKAGE, 'dist/json/nsi.min.json'), 'utf8'));
  const { wikidata } = JSON.parse(
    readFileSync(join(PACKAGE, 'dist/wikidata/wikidata.min.json'), 'utf8'),
  );

  /** @type {(categories: string) => Set<string>} */
  const hostsOf = (categories) =>
    new Set(
      categories
        .split(/\s+/)
        .flatMap((name) => nsi[/^(operators|transit)\//.test(name) ? name : `brands/${name}`].items)
        .map(
          ({ tags }) =>
            tags['brand:wikidata'] ?? tags['network:wikidata'] ?? tags['operator:wikidata'],
        )
        .flatMap((id) => wikidata[id]?.officialWebsites ?? [])
        .flatMap(ownHost),
    );

  const sensitive = hostsOf(SENSITIVE_CATEGORIES);
  const topics = Object.entries(CATEGORIES).map(([path, names]) => ({
    path,
    hosts: hostsOf(names),
  }));
  /** @type {(host: string) => boolean} */
  const tells = (host) =>
    !sensitive.has(host) && topics.filter(({ hosts }) => hosts.has(host)).length <= MAX_TOPICS;
  return {
    version: 1,
    hosts: Object.fromEntries(
      topics.map(({ path, hosts }) => [path, [...hosts].filter(tells).sort()]),
    ),
    sensitive: [...sensitive].sort(),
  };
}

/**
 * The host, unless the brand has only a page on another's site.
 * @param {string} address
 * @returns {string[]}
 */
function ownHost(address) {
  if (!URL.canParse(address)) return [];
  const { hostname, pathname } = new URL(address);
  const isHome = /^(\/[a-z]{2}([-_][a-z]{2})?){0,2}\/?((index|home)(\.\w+)?)?$/i.test(pathname);
  const host = hostname.replace(/^www\d?\./, '');
  return isHome && host.includes('.') && !PLATFORMS.test(host) ? [host] : [];
}
