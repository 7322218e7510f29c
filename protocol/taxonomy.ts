// An operator's own topics and hosts. They add to the built-in ones. The catalog names the file by
// its hash, so it is signed, and the same for every device.
import { z } from 'zod';
import { TopicPath } from './catalog.ts';

export const MAX_TAXONOMY_BYTES = 8 * 2 ** 20;
export const MAX_TOPICS = 4096;

export const Topic = z.object({
  path: TopicPath,
  name: z.string().min(1).max(100),
  /** Lower-case words or phrases that suggest the topic in a page's title. */
  keywords: z.array(z.string().min(1).max(80)).max(64),
  /** Its id in the operator's source file, by which a campaign may name it. */
  id: z.string().min(1).max(40).optional(),
});
export type Topic = z.infer<typeof Topic>;

const Hosts = z.array(z.string().min(1).max(253));

/** A host stands for its subdomains too. */
export const HostTable = z.object({
  version: z.literal(1),
  hosts: z.record(TopicPath, Hosts),
  /** Nothing is learned from these, whatever else lists them. */
  sensitive: Hosts,
});
export type HostTable = z.infer<typeof HostTable>;

export const Taxonomy = HostTable.extend({ topics: z.array(Topic).max(MAX_TOPICS) });
export type Taxonomy = z.infer<typeof Taxonomy>;

/** Whether `path` is `topic` or lies below it. */
export function isWithin(path: string, topic: string): boolean {
  return path.startsWith(topic) && (path.length === topic.length || path[topic.length] === '/');
}
