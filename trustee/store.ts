// What a trustee must remember, apart from its secrets. All of its SQL is here.
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { Refusal } from '../protocol/errors.ts';

const VERSION = 1;
const SCHEMA = `
  create table settings (name text primary key, value text not null);
  create table epochs (
    plan text primary key, signedPlan text not null, firstDay integer not null,
    lastDay integer not null, share blob not null, manifest text unique, keys blob);
  create table noise (
    serial text primary key, plan text not null references epochs on delete cascade,
    state text not null);
  create table openings (
    number integer primary key autoincrement, request text not null unique,
    manifest text not null references epochs (manifest) on delete cascade);
  create table spent (
    manifest text not null, key blob not null,
    opening integer not null references openings on delete cascade,
    primary key (manifest, key)) without rowid;
  create index spent_by_opening on spent (opening);
  create table log (number integer primary key, topic text not null, entry text not null);
  create index log_by_topic on log (topic);
  pragma user_version = ${VERSION};`;

/** An epoch for which the trustee has made keys. It has a manifest once the trustee has signed. */
export interface EpochRow {
  plan: string;
  /** As the operator proposed it, and once there is a manifest, as a `FINAL_PLAN`. */
  signedPlan: string;
  firstDay: number;
  lastDay: number;
  share: Uint8Array;
  manifest: string | null;
  keys: Uint8Array | null;
}
export type EpochSummary = Omit<EpochRow, 'share' | 'keys'>;

export interface NoiseRow {
  serial: string;
  plan: string;
  state: 'unspent' | 'audited' | 'used';
}

export interface OpeningRow {
  number: number;
  request: string;
  manifest: string;
}

export interface LogRow {
  number: number;
  /** Lets a repeated refusal be logged once. */
  topic: string;
  entry: string;
}

/** `erased` is the last day of any signed epoch that has been erased. */
type Setting = 'membership' | 'cutoff' | 'erased';

export function lockPath(dir: string): string {
  return join(dir, 'trustee.lock');
}

export function storePath(dir: string): string {
  return join(dir, 'trustee.sqlite');
}

function openPrivate(path: string, timeout: number): Database.Database {
  closeSync(openSync(path, 'a', 0o600));
  return new Database(path, { timeout });
}

/** Keeps other writers out of the folder until closed. The system frees it after a crash. */
export function lockFolder(dir: string): { close(): void } {
  const lock = openPrivate(lockPath(dir), 0);
  try {
    return lock.exec('begin exclusive');
  } catch (error) {
    lock.close();
    if ((error as { code?: string }).code !== 'SQLITE_BUSY') throw error;
    throw new Refusal('conflict', `another trustee process is using ${dir}; stop it first`);
  }
}

export class Store {
  readonly #db: Database.Database;

  constructor(dir: string) {
    this.#db = openPrivate(storePath(dir), 30_000);
    // A share leaves only after its ballots are marked spent, so a commit must be on the disk.
    this.#db.pragma('synchronous = EXTRA');
    this.#db.pragma('foreign_keys = ON');
    const version = this.#db.pragma('user_version', { simple: true });
    if (version === 0) this.atomically(() => this.#db.exec(SCHEMA));
    else if (version !== VERSION) {
      this.close();
      throw new Refusal('unknown_version', `a newer release wrote ${storePath(dir)}`);
    }
  }

  close(): void {
    this.#db.close();
  }

  atomically<T>(work: () => T): T {
    return this.#db.transaction(work).immediate();
  }

  #all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.#db.prepare(sql).all(...values) as Row[];
  }

  #run(sql: string, ...values: unknown[]): Database.RunResult {
    return this.#db.prepare(sql).run(...values);
  }

  setting(name: Setting): unknown {
    const [row] = this.#all<{ value: string }>('select value from settings where name = ?', name);
    return row ? JSON.parse(row.value) : null;
  }

  setSetting(name: Setting, value: unknown): void {
    this.#run('replace into settings values (?, ?)', name, JSON.stringify(value));
  }

  epochs(): EpochSummary[] {
    return this.#all(
      'select plan, signedPlan, firstDay, lastDay, manifest from epochs order by firstDay',
    );
  }

  epoch(by: 'plan' | 'manifest', id: string): EpochRow | undefined {
    return this.#all<EpochRow>(`select * from epochs where ${by} = ?`, id)[0];
  }

  addEpoch(row: EpochRow): void {
    this.#run(
      'insert into epochs values (@plan, @signedPlan, @firstDay, @lastDay, @share, @manifest, @keys)',
      row,
    );
  }

  markSigned(plan: string, signedPlan: string, manifest: string, keys: Uint8Array): void {
    this.#run(
      'update epochs set signedPlan = ?, manifest = ?, keys = ? where plan = ?',
      signedPlan,
      manifest,
      keys,
      plan,
    );
  }

  /** Its noise, openings and spent set go with it. */
  deleteEpoch(plan: string): void {
    this.#run('delete from epochs where plan = ?', plan);
  }

  noise(serial: string): NoiseRow | undefined {
    return this.#all<NoiseRow>('select * from noise where serial = ?', serial)[0];
  }

  unusedNoise(): NoiseRow[] {
    return this.#all("select * from noise where state != 'used' order by rowid");
  }

  putNoise(row: NoiseRow): void {
    this.#run('replace into noise values (@serial, @plan, @state)', row);
  }

  opening(request: string): OpeningRow | undefined {
    return this.#all<OpeningRow>('select * from openings where request = ?', request)[0];
  }

  openingsAfter(number: number, limit = -1): OpeningRow[] {
    return this.#all('select * from openings where number > ? order by 1 limit ?', number, limit);
  }

  /** Marks every key spent, and says how many were spent already. Call it in a transaction. */
  spend(request: string, manifest: string, keys: Uint8Array[]): number {
    const added = this.#run('insert into openings values (null, ?, ?)', request, manifest);
    const insert = this.#db.prepare('insert or ignore into spent values (?, ?, ?)');
    return keys.filter((key) => insert.run(manifest, key, added.lastInsertRowid).changes === 0)
      .length;
  }

  spentKeys(opening: number): Uint8Array[] {
    const select = this.#db.prepare('select key from spent where opening = ?');
    return select.pluck().all(opening) as Uint8Array[];
  }

  log(): LogRow[] {
    return this.#all('select * from log order by number');
  }

  lastLogRow(): LogRow | undefined {
    return this.#all<LogRow>('select * from log order by number desc limit 1')[0];
  }

  hasLogged(topic: string): boolean {
    return this.#all('select 1 from log where topic = ? limit 1', topic).length > 0;
  }

  appendLog(row: LogRow): void {
    this.#run('insert into log values (@number, @topic, @entry)', row);
  }
}
