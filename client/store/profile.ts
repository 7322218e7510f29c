// What browsing taught. No address and no title is kept.
import { z } from 'zod';
import { Hash } from '../../protocol/bytes.ts';
import { Topic } from '../../protocol/taxonomy.ts';
import { list, optional } from './record.ts';

const Evidence = z.object({
  site: z.string(),
  day: z.int(),
  /** A short digest of the address, by which a cleared visit is found again. */
  page: z.int(),
  topics: z.array(z.string()),
  by: z.enum(['host', 'title']),
});
export type Evidence = z.infer<typeof Evidence>;
export const EVIDENCE = list('evidence', Evidence);

const Search = z.object({ text: z.string(), at: z.number() });
export type Search = z.infer<typeof Search>;
export const SEARCHES = list('searches', Search);

/** The operator's topics. Its hosts stay in the file, which tabs never need. */
export const OPERATOR_TOPICS = optional('topics', z.object({ file: Hash, topics: z.array(Topic) }));
