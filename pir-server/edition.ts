// One edition's groups, kept in step with its catalog.
import { type PirGroup, pirShape } from '#core/node.js';
import type { PirParams } from '../protocol/catalog.ts';
import { Refusal } from '../protocol/errors.ts';
import type { PirPart } from '../protocol/pir.ts';
import { buildGroups, recipesOf } from './recipes.ts';
import type { Upstream } from './upstream.ts';

/** This server's part of one catalog, ready to answer. */
export interface Database {
  params: PirParams;
  requestBytes: number;
  /** One pass for all of these requests, which must have been checked. */
  answer(requests: Uint8Array[]): Promise<Uint8Array[]>;
}

/** A catalog in bundle mode is `ready` with no database. */
export type State =
  | { is: 'waiting' }
  | { is: 'ready'; database: Database | null }
  | { is: 'failed'; refusal: Refusal };

export function staleCatalog(): Refusal {
  return new Refusal('stale_catalog', "the request's catalog is not in force");
}

export class Edition {
  /** The catalog that the directory lists. Null once it lists none. */
  catalog: string | null = null;
  state: State = { is: 'waiting' };
  readonly groups = new Map<string, PirGroup>();

  follow(catalog: string): void {
    this.catalog = catalog;
    this.state = { is: 'waiting' };
  }

  retire(): void {
    this.catalog = null;
    this.keepOnly([]);
  }

  /** Builds what the catalog lacks. Stops early, still `waiting`, if the catalog changes. */
  async load(upstream: Upstream, part: PirPart, onBuilt: () => void): Promise<void> {
    const hash = this.catalog;
    if (!hash) return;
    const catalog = await upstream.catalog(hash);
    if (hash !== this.catalog) return;

    const recipes = recipesOf(catalog, part);
    const keys = recipes.map(({ key }) => key);
    // Nobody may use the old catalog any more, so its groups go before the new ones come.
    this.keepOnly(keys);
    const missing = recipes.filter(({ key }) => !this.groups.has(key));
    for await (const { key, group } of buildGroups(upstream, catalog.packs, missing)) {
      this.groups.set(key, group);
      onBuilt();
      if (this.catalog === null) this.retire();
      if (hash !== this.catalog) return;
    }

    const { delivery } = catalog;
    const database = delivery.mode === 'pir' ? this.database(hash, delivery.params, keys) : null;
    this.state = { is: 'ready', database };
  }

  private keepOnly(keys: readonly string[]): void {
    for (const [key, group] of this.groups) {
      if (keys.includes(key)) continue;
      group.release();
      this.groups.delete(key);
    }
  }

  private database(hash: string, params: PirParams, keys: readonly string[]): Database {
    const groups = keys.flatMap((key) => this.groups.get(key) ?? []);
    return {
      params,
      requestBytes: pirShape(params).requestBytes,
      answer: async (requests) => {
        if (hash !== this.catalog) throw staleCatalog();
        // All groups start in this turn of the event loop, so a swap cannot come between them.
        const parts = await Promise.all(groups.map((group) => group.answer(requests)));
        return requests.map((_, turn) => Buffer.concat(parts.flatMap((part) => part[turn] ?? [])));
      },
    };
  }
}
