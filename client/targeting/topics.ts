import type { Topic } from '../../protocol/taxonomy.ts';
import { withBuiltInTopics } from '../../protocol/topics.ts';
import { OPERATOR_TOPICS } from '../store/profile.ts';
import { load } from '../store/record.ts';
import type { Reader } from '../store/storage.ts';

/** Every topic that this device knows, each after its parent. */
export async function loadTopics(reader: Reader): Promise<Topic[]> {
  return withBuiltInTopics((await load(reader, OPERATOR_TOPICS))?.topics ?? []);
}
