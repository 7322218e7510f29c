// A gantry's own store: one SQLite file at the roadside. What is deleted from it is overwritten.
import Database from 'better-sqlite3';
import { Refusal } from '../../../protocol/errors.ts';
import type {
  FirstFrame,
  GantryStore,
  LastBatch,
  Queued,
} from '../../../protocol/toll/gantry-store.ts';

const VERSION = 1;
const SCHEMA = `
  create table firsts (id blob primary key, month integer not null, frame blob not null,
    lane integer not null);
  create index firsts_by_month on firsts (month);
  create table queue (position integer primary key, entry text not null);
  create table last_batch (one integer primary key, number integer not null,
    through integer not null, unsent text);
  pragma user_version = ${VERSION}`;

export function openGantryFile(path: string): GantryStore & { close(): void } {
  const db = new Database(path, { timeout: 30_000 });
  db.pragma('journal_mode = WAL');
  db.pragma('synchronous = FULL');
  db.pragma('secure_delete = ON');
  const atomically = <T>(work: () => T): T => db.transaction(work).immediate();
  const version = atomically(() => {
    if (db.pragma('user_version', { simple: true }) === 0) db.exec(SCHEMA);
    return db.pragma('user_version', { simple: true });
  });
  if (version !== VERSION) {
    db.close();
    throw new Refusal('unknown_version', `a newer release wrote ${path}`);
  }

  const first = db.prepare<[Uint8Array], FirstFrame>('select frame, lane from firsts where id = ?');
  const remember = db.prepare('insert into firsts values (?, ?, ?, ?)');
  const enqueue = db.prepare('insert into queue (entry) values (?)');
  const queue = db.prepare<[], { position: number; entry: string }>(
    'select position, entry from queue order by position',
  );
  return {
    atomically,
    remember(id, month, { frame, lane }) {
      const known = first.get(id);
      if (!known) remember.run(id, month, frame, lane);
      return known;
    },
    forgetBefore(month) {
      db.prepare('delete from firsts where month < ?').run(month);
    },
    enqueue: (entry) => void enqueue.run(JSON.stringify(entry)),
    dequeue(fits) {
      const entries: Queued[] = [];
      let last = 0;
      for (const row of queue.iterate()) {
        const entry: Queued = JSON.parse(row.entry);
        if (!fits(entry)) break;
        entries.push(entry);
        last = row.position;
      }
      db.prepare('delete from queue where position <= ?').run(last);
      return entries;
    },
    queued: () => db.prepare('select count(*) from queue').pluck().get() as number,
    lastBatch: () =>
      db.prepare<[], LastBatch>('select number, through, unsent from last_batch').get(),
    setLastBatch({ number, through, unsent }) {
      db.prepare('replace into last_batch values (1, ?, ?, ?)').run(number, through, unsent);
      // The log would otherwise keep the plates of a batch that has gone.
      if (unsent === null) db.pragma('wal_checkpoint(TRUNCATE)');
    },
    close: () => void db.close(),
  };
}
