// Drives real wallets past a real gantry and operator, and counts the cars that get a case.
import { createHash } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Refusal } from '../../../protocol/errors.ts';
import { DAY_SECONDS } from '../../../protocol/toll/terms.ts';
import { closeContext, createNetworkFolder, openContext } from '../../../server/context.ts';
import { core } from '../../../server/modules/toll/core.ts';
import { rotateKeys } from '../../../server/modules/toll/keys.ts';
import type { Evidence } from '../../../server/modules/toll/reconcile/match.ts';
import { reconcile } from '../../../server/modules/toll/reconcile/reconcile.ts';
import { openToll, type Toll } from '../../../server/modules/toll/toll.ts';
import { serve } from '../../../server/serve.ts';
import { inChunks } from '../../../server/store/chunks.ts';
import { listCases } from '../../../server/store/toll/cases.ts';
import { type GantryRow, listGantries } from '../../../server/store/toll/gantries.ts';
import { worldOf } from '../world.ts';
import { newDriver, packFor, ROAD, START } from './driver.ts';
import type { Trip } from './odds.ts';

/** Cars between two uploads of the gantry. */
const ROUND = 50;
/** Sightings that are in flight at once. */
const BURST = 200;

export interface Simulation extends Trip {
  runs: number;
  /** Decides which slots are seen. Keys and tokens are always new. */
  seed: number;
  signal?: AbortSignal;
  onProgress?(runs: number): void;
}

/** How many of the runs ended in a case. */
export async function simulate(simulation: Simulation): Promise<number> {
  const { scheme, slots } = simulation;
  const most = (31 * DAY_SECONDS) / core.slotSeconds(scheme);
  if (slots > most) {
    throw new Refusal(
      'bad_request',
      `a month has ${most} slots in the ${scheme} scheme, not ${slots}`,
    );
  }
  const undo: (() => Promise<unknown>)[] = [];
  try {
    const dir = await mkdtemp(join(tmpdir(), 'blindtab-'));
    undo.push(() => rm(dir, { recursive: true, force: true }));
    await createNetworkFolder(dir, {
      version: 1,
      listen: { port: 0 },
      ads: { enabled: false },
      toll: { enabled: true, scheme, billing: 'billed', pack: packFor(simulation) },
    });
    const context = await openContext(dir, () => 1000 * START);
    undo.push(() => closeContext(context));
    const toll = openToll(context);
    await rotateKeys(toll, core.newSigningKey(), 1);
    const server = await serve(context, { jobs: false });
    undo.push(() => server.close());
    return await drive(toll, server.url, simulation);
  } finally {
    for (const step of undo.reverse()) await step();
  }
}

async function drive(toll: Toll, server: string, simulation: Simulation): Promise<number> {
  const { runs, signal, onProgress } = simulation;
  const logs: Evidence = { photos: [], heard: [], unread: [], keepers: [], unreadPlates: [] };
  const gantry = await worldOf(toll, server).gantry('road', ROAD, {
    // A check that times out lets the car go, and a busy machine must not change the count.
    timeoutMs: 600_000,
    record({ time, plate = '', confidence, frames }) {
      const source = { file: 'camera', row: logs.photos.length + 1 };
      logs.photos.push({ source, time, gantry: listed, plate, confidence });
      logs.heard.push(...['', ...frames].map((frame) => ({ time, gantry: listed, frame })));
    },
  });
  const [listed] = (await listGantries(toll.store)) as [GantryRow];

  let caught = 0;
  for (let first = 0; first < runs; first += ROUND) {
    const accounts: string[] = [];
    for (let run = first; run < Math.min(first + ROUND, runs); run++) {
      signal?.throwIfAborted();
      const driver = await newDriver(toll, server, `SIM${run}`, simulation);
      accounts.push(driver.account);
      for (const burst of inChunks(seenSlots(simulation, run), BURST)) {
        const passages = [];
        for (const slot of burst) passages.push(await driver.passage(slot));
        await Promise.all(passages.map((passage) => gantry.pass(passage)));
      }
      onProgress?.(run + 1);
    }
    await gantry.sync();
    await reconcile(
      toll,
      { ...logs, photos: logs.photos.splice(0), heard: logs.heard.splice(0) },
      true,
    );
    for (const account of accounts)
      caught += (await listCases(toll.store, { account, limit: 1 })).length;
  }
  return caught;
}

function seenSlots({ slots, coverage, seed }: Simulation, run: number): number[] {
  const draws = createHash('shake128', { outputLength: 4 * slots })
    .update(`${seed} ${run}`)
    .digest();
  const all = Array.from({ length: slots }, (_, slot) => slot);
  return all.filter((slot) => draws.readUInt32LE(4 * slot) < coverage * 2 ** 32);
}
