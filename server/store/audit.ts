// Who changed what, and when. Rows are only ever added.
import type { Scope } from './advertisers.ts';
import { inChunks } from './chunks.ts';
import { newId } from './ids.ts';
import type { Store } from './open.ts';

export interface AuditEntry {
  at: number;
  /** An e-mail address, a token's name, or `command line`. */
  actor: string;
  /** Whose data it concerns. They can read the entry. */
  advertiser: string | null;
  action: string;
  detail: string;
}

export interface AuditTables {
  audit: AuditEntry & { id: string };
}

export const COMMAND_LINE = 'command line';

export async function recordAudit(store: Store, entries: AuditEntry[]): Promise<void> {
  for (const chunk of inChunks(entries)) {
    const rows = chunk.map((entry) => ({ ...entry, id: newId() }));
    await store.insertInto('audit').values(rows).execute();
  }
}

/** Newest first. */
export function readAudit(
  store: Store,
  scope: Scope,
  { offset, limit }: { offset: number; limit: number },
): Promise<AuditEntry[]> {
  return store
    .selectFrom('audit')
    .select(['at', 'actor', 'advertiser', 'action', 'detail'])
    .$if(scope !== null, (query) => query.where('advertiser', '=', scope))
    .orderBy('at', 'desc')
    .orderBy('id')
    .limit(limit)
    .offset(offset)
    .execute();
}
