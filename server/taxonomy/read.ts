// Turns an operator's tables of topics and hosts into a taxonomy.
import { domainToASCII } from 'node:url';
import { withoutPointZero } from '../../host/cells.ts';
import { firstFaults } from '../../host/rows.ts';
import { columnKey, type Table } from '../../host/table.ts';
import { Refusal } from '../../protocol/errors.ts';
import { isSensitiveText } from '../../protocol/sensitive.ts';
import { isWithin, MAX_TOPICS, type Taxonomy, Topic } from '../../protocol/taxonomy.ts';
import { TOPICS } from '../../protocol/topics.ts';
import { wordsOf } from '../../protocol/words.ts';

export interface NamedTable extends Table {
  name: string;
}

export interface Reading {
  taxonomy: Taxonomy;
  /** Left out. Their hosts are listed as sensitive. */
  sensitiveTopics: string[];
}

interface Row {
  cell(column: string): string;
  fault(message: string): void;
}

/** A table with a `host` column lists hosts; any other lists topics. One bad row refuses them all. */
export function readTaxonomy(tables: readonly NamedTable[]): Reading {
  const faults: string[] = [];
  const listsHosts = ({ header }: Table): boolean => header.map(columnKey).includes('host');
  const rowsOf = ({ name, header, rows }: NamedTable): Row[] => {
    const columns = header.map(columnKey);
    return rows.map(({ row, cells }) => ({
      cell: (column) => withoutPointZero(cells[columns.indexOf(column)] ?? ''),
      fault: (message) => void faults.push(`${name} row ${row}: ${message}`),
    }));
  };

  const { topics, sensitiveTopics } = readTopics(
    tables.filter((table) => !listsHosts(table)).flatMap(rowsOf),
  );
  const isSensitive = (path: string): boolean =>
    sensitiveTopics.some((topic) => isWithin(path, topic));
  const hosts = readHosts(tables.filter(listsHosts).flatMap(rowsOf), topics, isSensitive);
  if (faults.length > 0) throw new Refusal('bad_taxonomy', firstFaults(faults));
  return {
    taxonomy: { version: 1, ...hosts, topics: topics.filter(({ path }) => !isSensitive(path)) },
    sensitiveTopics: topics.map(({ path }) => path).filter(isSensitive),
  };
}

/** `/Arts & Crafts/Wood` is `arts-crafts/wood`. */
function pathOf(text: string): string {
  return segmentsOf(text)
    .map((segment) => wordsOf(segment).join('-'))
    .join('/');
}

function segmentsOf(text: string): string[] {
  return text
    .split(/[/>]/)
    .map((segment) => segment.trim())
    .filter(Boolean);
}

function isMarked(cell: string): boolean {
  return !['', '0', 'no', 'false'].includes(cell.toLowerCase());
}

function readTopics(rows: readonly Row[]): { topics: Topic[]; sensitiveTopics: string[] } {
  if (rows.length > MAX_TOPICS) {
    throw new Refusal('too_large', `there are ${rows.length} topics; the limit is ${MAX_TOPICS}`);
  }
  const topics = new Map<string, Topic>();
  const ids = new Set<string>();
  const sensitiveTopics: string[] = [];
  for (const { cell, fault } of rows) {
    const id = cell('id');
    const { data: topic, error } = Topic.safeParse({
      path: pathOf(cell('path')),
      name: cell('name') || segmentsOf(cell('path')).at(-1),
      keywords: cell('keywords')
        .split(';')
        .map((keyword) => wordsOf(keyword).join(' '))
        .filter(Boolean),
      ...(id && { id }),
    });
    if (!topic) fault(`${error.issues[0]?.path[0]?.toString()}: ${error.issues[0]?.message}`);
    else if (topics.has(topic.path)) fault(`the topic ${topic.path} is listed twice`);
    else if (ids.has(id)) fault(`the id ${id} is listed twice`);
    else {
      topics.set(topic.path, {
        ...topic,
        keywords: topic.keywords.filter((text) => !isSensitiveText(text)),
      });
      if (id) ids.add(id);
      if (isMarked(cell('sensitive')) || isSensitiveText(`${topic.path} ${topic.name}`)) {
        sensitiveTopics.push(topic.path);
      }
    }
  }

  const known = new Set([...TOPICS.map(({ path }) => path), ...topics.keys()]);
  for (const { cell, fault } of rows) {
    const parent = pathOf(cell('path')).split('/').slice(0, -1).join('/');
    if (parent && !known.has(parent)) fault(`add a row for ${parent}, the topic above this one`);
  }
  return { topics: [...topics.values()], sensitiveTopics };
}

function readHosts(
  rows: readonly Row[],
  topics: readonly Topic[],
  isSensitive: (path: string) => boolean,
): Pick<Taxonomy, 'hosts' | 'sensitive'> {
  const paths = new Set([...TOPICS, ...topics].map(({ path }) => path));
  const byId = new Map(topics.map(({ id, path }) => [id, path]));
  const byTopic = new Map<string, Set<string>>();
  const sensitive = new Set<string>();

  for (const { cell, fault } of rows) {
    // Lists hold some `xn--` names that Node will not convert, and that do no harm as they are.
    const ascii = domainToASCII(cell('host')) || cell('host').toLowerCase();
    const host = ascii.replace(/^www\.(?=.+\.)/, '');
    const named = cell('topicid') || cell('topic');
    const path = byId.get(named) ?? pathOf(named);
    if (host.length > 253 || !/^[\w-]+(\.[\w-]+)+$/.test(host)) {
      fault('host: needs a name such as example.org');
    } else if (isMarked(cell('sensitive')) || isSensitive(path)) {
      sensitive.add(host);
    } else if (paths.has(path)) {
      byTopic.set(path, (byTopic.get(path) ?? new Set<string>()).add(host));
    } else if (named !== '') {
      fault(
        `no topic has the id or path "${named.slice(0, 80)}"; import its table in the same command`,
      );
    }
  }
  const listed = (hosts: Set<string>): string[] =>
    [...hosts].filter((host) => !sensitive.has(host)).sort();
  return {
    hosts: Object.fromEntries([...byTopic].map(([path, hosts]) => [path, listed(hosts)])),
    sensitive: [...sensitive].sort(),
  };
}
