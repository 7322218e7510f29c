// Publishes an operator's topics and hosts. The next catalog names the file.
import { readTableFile } from '../../host/table.ts';
import { Refusal } from '../../protocol/errors.ts';
import { encodeJson } from '../../protocol/parse.ts';
import { MAX_TAXONOMY_BYTES } from '../../protocol/taxonomy.ts';
import { withBuiltInTopics } from '../../protocol/topics.ts';
import { putFile } from '../store/files.ts';
import type { Store } from '../store/open.ts';
import { setTaxonomy } from '../store/taxonomy.ts';
import { type NamedTable, readTaxonomy } from './read.ts';
import { knownTopics } from './topics.ts';

const COLUMNS = new Set([
  'id',
  'path',
  'name',
  'keywords',
  'host',
  'topic',
  'topicid',
  'sensitive',
]);
const TABLE = {
  isColumn: (key: string): boolean => COLUMNS.has(key),
  expected: '"id" and "path", or "host" and "topic"',
  maxBytes: 32 * 2 ** 20,
  maxRows: 500_000,
};

export interface TaxonomyImport {
  file: string;
  bytes: number;
  topics: number;
  hosts: number;
  sensitiveHosts: number;
  /** Left out of the taxonomy. */
  sensitiveTopics: string[];
  /** Topics of the import before, which no device will know any more. */
  removedTopics: string[];
}

/** Replaces what was imported before. If it throws, nothing has changed. */
export async function importTaxonomy(
  store: Store,
  paths: readonly string[],
): Promise<TaxonomyImport> {
  const tables: NamedTable[] = [];
  for (const name of paths) tables.push({ ...(await readTableFile(name, TABLE)), name });
  const { taxonomy, sensitiveTopics } = readTaxonomy(tables);
  const bytes = encodeJson(taxonomy);
  if (bytes.length > MAX_TAXONOMY_BYTES) {
    throw new Refusal(
      'too_large',
      `the taxonomy has ${bytes.length} bytes and devices take ${MAX_TAXONOMY_BYTES}; list fewer hosts`,
    );
  }

  const kept = new Set(withBuiltInTopics(taxonomy.topics).map(({ path }) => path));
  const before = (await knownTopics(store)).map(({ path }) => path);
  const file = await putFile(store, bytes);
  await setTaxonomy(store, file);
  return {
    file,
    bytes: bytes.length,
    topics: taxonomy.topics.length,
    hosts: new Set(Object.values(taxonomy.hosts).flat()).size,
    sensitiveHosts: taxonomy.sensitive.length,
    sensitiveTopics,
    removedTopics: before.filter((path) => !kept.has(path)),
  };
}
