// The trustee's record of what it did and refused. Each entry is signed and names the one before.
import { z } from 'zod';
import * as core from '#core/node.js';
import { Hash } from '../protocol/bytes.ts';
import { Refusal } from '../protocol/errors.ts';
import { Trustee } from '../protocol/manifest.ts';
import {
  type DocumentKind,
  documentId,
  openDocument,
  Signed,
  signDocument,
} from '../protocol/signed.ts';
import { type Session, signingKey } from './session.ts';
import type { Store } from './store.ts';

export const LogEntry = z.object({
  version: z.literal(1),
  number: z.int().min(1),
  previous: Hash.nullable(),
  time: z.int(),
  event: z.enum(['joined', 'signed', 'opened', 'revealed', 'refused', 'erased', 'restored']),
  /** A fingerprint, the id of a plan, manifest or request, or a noise serial. */
  subject: z.string(),
  detail: z.string(),
  code: z.string().optional(),
  manifest: Hash.optional(),
  ballots: z.int().optional(),
});
export type LogEntry = z.infer<typeof LogEntry>;
const LOG_ENTRY: DocumentKind<LogEntry> = { name: 'trustee log entry', schema: LogEntry };

export const LogFile = z.object({
  version: z.literal(1),
  trustee: Trustee,
  entries: z.array(Signed),
});
export type LogFile = z.infer<typeof LogFile>;

/** Call it in the transaction that does the deed. A refusal that repeats is logged once. */
export function record(
  session: Session,
  deed: Omit<LogEntry, 'version' | 'number' | 'previous' | 'time'>,
): void {
  const { store, now } = session;
  const topic = [deed.event, deed.subject, deed.code].join();
  if (deed.event === 'refused' && store.hasLogged(topic)) return;
  const last = store.lastLogRow();
  const number = (last?.number ?? 0) + 1;
  const previous = last ? documentId(core, JSON.parse(last.entry).body) : null;
  const entry: LogEntry = { version: 1, number, previous, time: Math.floor(now()), ...deed };
  const signed = signDocument(core, LOG_ENTRY, entry, signingKey(session));
  store.appendLog({ number, topic, entry: JSON.stringify(signed) });
}

export function exportLog(store: Store, trustee: Trustee): LogFile {
  return { version: 1, trustee, entries: store.log().map(({ entry }) => JSON.parse(entry)) };
}

/** The entries, if the trustee signed each and none is missing before the last. */
export function checkLog({ trustee, entries }: LogFile): {
  entries: LogEntry[];
  head: string | null;
} {
  let head: string | null = null;
  const checked = entries.map((signed, index) => {
    const entry = openDocument(core, LOG_ENTRY, signed, [trustee]);
    if (entry.previous !== head) {
      throw new Refusal('bad_log', `entry ${index + 1} of the log does not follow the one before`);
    }
    head = documentId(core, signed.body);
    return entry;
  });
  return { entries: checked, head };
}

/** Refuses a store whose spent set is not exactly what the log says was opened since any restore. */
export function checkSpentSet(store: Store, entries: LogEntry[]): void {
  const live = new Set(store.epochs().map(({ manifest }) => manifest));
  const opened = entries
    .slice(entries.findLastIndex(({ event }) => event === 'restored') + 1)
    .filter(({ event, manifest }) => event === 'opened' && manifest && live.has(manifest));
  for (const { subject, ballots } of opened) {
    const opening = store.opening(subject);
    if (!opening || store.spentKeys(opening.number).length !== ballots) {
      throw new Refusal('bad_log', `the spent set lacks ballots of the batch ${subject}`);
    }
  }
  if (store.openingsAfter(0).length !== opened.length) {
    throw new Refusal('bad_log', 'the spent set holds a batch that the log does not');
  }
}
