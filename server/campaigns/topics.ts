// The topics that a campaign file may name.

import { BadCell, quote } from '../../host/cells.ts';
import { columnKey } from '../../host/table.ts';
import type { Topic } from '../../protocol/taxonomy.ts';
import { TOPICS } from '../../protocol/topics.ts';
import type { Store } from '../store/open.ts';
import { knownTopics } from '../taxonomy/topics.ts';

/** Reads a topic by its path, its id in an imported taxonomy, or a name that only it has. */
export async function topicReader(store: Store | null): Promise<(text: string) => string> {
  const topics: readonly Topic[] = store ? await knownTopics(store) : TOPICS;
  const byName = new Map<string, string | null>();
  for (const { path, name } of topics) {
    for (const key of new Set([name, path.split('/').at(-1) ?? ''].map(columnKey))) {
      byName.set(key, byName.has(key) ? null : path);
    }
  }
  const exact = new Map(
    topics.flatMap(
      ({ path, id }) =>
        [
          [path, path],
          [id?.toLowerCase() ?? path, path],
        ] as const,
    ),
  );

  return (text) => {
    const spelled = text
      .toLowerCase()
      .replace(/\s*[/>]\s*/g, '/')
      .replace(/^\//, '');
    const path = exact.get(spelled) ?? byName.get(columnKey(text));
    if (path) return path;
    const near =
      byName.get(columnKey(spelled.split('/').at(-1) ?? '')) ??
      exact.get(spelled.split('/')[0] ?? '');
    throw new BadCell(
      `${quote(text)} is not a topic of this network; use a listed one, such as ${quote(near ?? 'travel')}`,
    );
  };
}
