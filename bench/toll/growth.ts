// The time of a live check on a small store and on one ten times as large, measured in turns.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { mkdtemp, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sql } from 'kysely';
import { MAX_BATCH } from '../../protocol/toll/core.ts';
import { monthOf } from '../../protocol/toll/terms.ts';
import { closeContext, createNetworkFolder, openContext } from '../../server/context.ts';
import { checkLive } from '../../server/modules/toll/live.ts';
import { openToll, type Toll } from '../../server/modules/toll/toll.ts';
import { atomically, connect, sqlitePath } from '../../server/store/open.ts';
import { insertHeard } from '../../server/store/toll/heard.ts';
import { takeBlock } from '../../server/store/toll/months.ts';
import { START } from './issuer.ts';
import { openRoad, type Road, SETTINGS } from './traffic.ts';

const PACKED_BYTES = 106;
const TOKENS_A_COMMIT = 500_000;
const ROUNDS = 10;
/** Cars in a commit, and commits in a round. */
const SHAPES = { lone: [1, 300], grouped: [100, 20] } as const;

interface Site {
  toll: Toll;
  road: Road;
}

export async function growth(large: number): Promise<Record<string, number>> {
  const root = await mkdtemp(join(tmpdir(), 'blindtab-bench-'));
  const sites: Site[] = [];
  try {
    for (const tokens of [large / 10, large]) {
      const dir = join(root, String(tokens));
      await createNetworkFolder(dir, { version: 1, ...SETTINGS });
      const toll = openToll(await openContext(dir, () => 1000 * START));
      sites.push({ toll, road: await openRoad(toll, 1) });
      await fill(dir, tokens);
    }
    const { size } = await stat(sqlitePath(join(root, String(large))));
    const figures: Record<string, number> = { small_store: large / 10, large_store: large };
    for (const [name, [cars, commits]] of Object.entries(SHAPES)) {
      let [smallMs, largeMs] = [0, 0];
      for (let round = 0; round < ROUNDS; round++) {
        smallMs += (await meanMs(sites[0] as Site, cars, commits)) / ROUNDS;
        largeMs += (await meanMs(sites[1] as Site, cars, commits)) / ROUNDS;
      }
      figures[`${name}_large_vs_small`] = largeMs / smallMs;
      figures[`${name}_small_ms`] = smallMs;
      figures[`${name}_large_ms`] = largeMs;
    }
    return { ...figures, bytes_per_token: size / large };
  } finally {
    for (const { toll } of sites) await closeContext(toll.context);
    await rm(root, { recursive: true });
  }
}

/** Random records through the store's own code. Only this connection has the large cache. */
async function fill(dir: string, tokens: number): Promise<void> {
  const [store, month] = [await connect(dir), monthOf(START)];
  await sql`pragma cache_size = -400000`.execute(store);
  for (let done = 0; done < tokens; ) {
    await atomically(store, async (tx) => {
      for (const end = Math.min(done + TOKENS_A_COMMIT, tokens); done < end; done += MAX_BATCH) {
        const bytes = randomBytes(MAX_BATCH * PACKED_BYTES);
        const block = Array.from({ length: MAX_BATCH }, (_, index) => {
          const packed = bytes.subarray(index * PACKED_BYTES, (index + 1) * PACKED_BYTES);
          return { id: packed, heard: { gantry: 1, lane: 0, packed }, recognise: () => undefined };
        });
        await insertHeard(tx, month, (await takeBlock(tx, month)) as number, block);
      }
    });
    console.error(`${done} of ${tokens} tokens stored`);
  }
  await sql`pragma wal_checkpoint(truncate)`.execute(store);
  await store.destroy();
}

/** By the clock, for each car: its frame, its proof, the look-up and the commit. */
async function meanMs({ toll, road }: Site, cars: number, commits: number): Promise<number> {
  const { fresh } = await road.cars(cars * commits, START);
  const reports = road.gantries.flatMap(({ row }) =>
    fresh.map((sighting) => ({ gantry: row, sighting })),
  );
  const started = performance.now();
  for (let first = 0; first < reports.length; first += cars) {
    const verdicts = await checkLive(toll, reports.slice(first, first + cars));
    assert(verdicts.every((verdict) => verdict === 'ok'));
  }
  return (performance.now() - started) / reports.length;
}
