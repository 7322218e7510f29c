// Follows the directory, and loads its editions one at a time so that builds do not add up in memory.
import { EventEmitter, once } from 'node:events';
import type { Logger } from '../host/log.ts';
import { asRefusal, type ErrorCode, Refusal } from '../protocol/errors.ts';
import type { PirPart } from '../protocol/pir.ts';
import { type Database, Edition, staleCatalog } from './edition.ts';
import type { Upstream } from './upstream.ts';

const RETRY_SECONDS = 5;

/** A catalog goes by its hash, so one that is refused for its content would be refused again. */
const LASTING_FAULTS: readonly ErrorCode[] = [
  'bad_request',
  'unknown_version',
  'bad_pir_params',
  'bad_record',
];

export class Library {
  groupsBuilt = 0;
  private readonly editions = new Map<number, Edition>();
  private readonly changes = new EventEmitter().setMaxListeners(0);
  private readonly upstream: Upstream;
  private readonly part: PirPart;
  private readonly log: Logger;
  /** Why the last reading of the directory failed. */
  private outage: Refusal | null = null;
  private hasDirectory = false;
  private reading: Promise<void> = Promise.resolve();
  private nextReading: Promise<void> | null = null;
  private loading: Promise<void> = Promise.resolve();
  private closed = false;

  constructor(upstream: Upstream, part: PirPart, log: Logger) {
    this.upstream = upstream;
    this.part = part;
    this.log = log;
  }

  get groupsHeld(): number {
    return [...this.editions.values()].reduce((sum, { groups }) => sum + groups.size, 0);
  }

  /** Why some listed catalog cannot be answered now, or null if all can. */
  get hindrance(): Refusal | null {
    if (!this.hasDirectory)
      return notReady(this.outage?.message ?? 'the directory is not read yet');
    const unready = [...this.editions.values()].find(({ state }) => state.is !== 'ready');
    return unready ? hindranceOf(unready) : null;
  }

  /** Resolves after a reading of the directory that began after this call. Callers share one. */
  refresh(): Promise<void> {
    this.nextReading ??= this.reading.then(() => {
      this.nextReading = null;
      return this.readDirectory();
    });
    this.reading = this.nextReading;
    return this.nextReading;
  }

  /** The database of a catalog in force. Waits up to `patienceMs` for it to be built. */
  async open(catalog: string, patienceMs: number): Promise<Database> {
    if (!this.find(catalog)) await this.refresh();
    if (!this.find(catalog) && this.outage) throw notReady(this.outage.message);

    let signal: AbortSignal | undefined;
    for (;;) {
      const edition = this.find(catalog);
      if (!edition) throw staleCatalog();
      const { state } = edition;
      if (state.is === 'ready') {
        if (state.database) return state.database;
        throw new Refusal('bad_request', "the request's catalog is delivered as a bundle");
      }
      if (state.is === 'failed' || signal?.aborted) throw hindranceOf(edition);
      signal ??= AbortSignal.timeout(patienceMs);
      await once(this.changes, 'change', { signal }).catch(() => {});
    }
  }

  /** Releases every group, and resolves when the build in hand has ended. */
  async close(): Promise<void> {
    this.closed = true;
    this.keepOnly([]);
    await this.reading;
    await this.loading;
  }

  private find(catalog: string): Edition | undefined {
    return [...this.editions.values()].find((edition) => edition.catalog === catalog);
  }

  private keepOnly(numbers: readonly number[]): void {
    for (const [number, edition] of this.editions) {
      if (numbers.includes(number)) continue;
      edition.retire();
      this.editions.delete(number);
    }
  }

  /** While the server is away, what is built goes on being served. */
  private async readDirectory(): Promise<void> {
    try {
      const { editions } = await this.upstream.directory();
      if (this.closed) return;
      [this.outage, this.hasDirectory] = [null, true];
      this.keepOnly(editions.map(({ edition }) => edition));
      for (const { edition, catalog } of editions) this.follow(edition, catalog);
      this.changes.emit('change');
    } catch (error) {
      const outage = refusalOf(error);
      // A network that has published nothing yet is not at fault.
      const isNews = outage.message !== this.outage?.message && outage.code !== 'not_ready';
      if (isNews && !this.closed) this.log.warn({ code: outage.code }, outage.message);
      this.outage = outage;
    }
  }

  private follow(number: number, catalog: string): void {
    const edition = this.editions.get(number) ?? new Edition();
    this.editions.set(number, edition);
    const { state } = edition;
    const mayHeal = state.is === 'failed' && !LASTING_FAULTS.includes(state.refusal.code);
    if (edition.catalog === catalog && !mayHeal) return;
    edition.follow(catalog);
    this.loading = this.loading.then(() => this.load(number, edition));
  }

  private async load(number: number, edition: Edition): Promise<void> {
    const { catalog, state } = edition;
    if (state.is !== 'waiting') return;
    try {
      await edition.load(this.upstream, this.part, () => this.groupsBuilt++);
    } catch (error) {
      if (edition.catalog !== catalog) return;
      const refusal = refusalOf(error);
      edition.state = { is: 'failed', refusal };
      this.log.error({ edition: number, catalog, code: refusal.code }, refusal.message);
    }
    this.changes.emit('change');
  }
}

function refusalOf(error: unknown): Refusal {
  return asRefusal(error) ?? new Refusal('internal', String(error));
}

function notReady(cause: string): Refusal {
  return new Refusal('not_ready', `the PIR server is not ready: ${cause}`, RETRY_SECONDS);
}

function hindranceOf({ state }: Edition): Refusal {
  return notReady(state.is === 'failed' ? state.refusal.message : 'it is building a new catalog');
}
