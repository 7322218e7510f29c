import { parseJson } from '../../protocol/parse.ts';
import { Taxonomy, type Topic } from '../../protocol/taxonomy.ts';
import { withBuiltInTopics } from '../../protocol/topics.ts';
import { getFile } from '../store/files.ts';
import type { Store } from '../store/open.ts';
import { currentTaxonomy } from '../store/taxonomy.ts';

/** Every topic that devices know, and so every one that a campaign may target. */
export async function knownTopics(store: Store): Promise<Topic[]> {
  const file = await currentTaxonomy(store);
  if (file === null) return withBuiltInTopics([]);
  return withBuiltInTopics(parseJson(Taxonomy, await getFile(store, file), 'the taxonomy').topics);
}
