// A day of crossings through a real server's HTTP route and durable store.
import assert from 'node:assert/strict';
import { stat } from 'node:fs/promises';
import { Agent, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { type ModuleServer, startModuleServer } from '../../demo/module-server.ts';
import { signDocument } from '../../protocol/signed.ts';
import { LIVE_CHECK, type Sighting, Verdicts } from '../../protocol/toll/gantry.ts';
import { TOLL_ROUTES } from '../../protocol/toll/routes.ts';
import { core } from '../../server/modules/toll/core.ts';
import { openToll } from '../../server/modules/toll/toll.ts';
import { inChunks } from '../../server/store/chunks.ts';
import { sqlitePath } from '../../server/store/open.ts';
import { START } from './issuer.ts';
import { openRoad, quantile, SETTINGS } from './traffic.ts';

const GANTRIES = 16;
/** At full speed, each gantry has one request of this many cars in flight. */
const CARS_A_REQUEST = 16;
/** Cars a second when they come one by one: about ten times the busiest day's mean. */
const RUSH = 110;
const RUSH_SHARE = 0.005;
const LEAST_RUSH_CARS = 1000;

export async function day(crossings: number): Promise<Record<string, number>> {
  const operator = await startModuleServer({
    config: () => SETTINGS,
    time: 1000 * START,
    speed: 0,
  });
  try {
    return await measure(operator, crossings);
  } finally {
    await operator.stop();
  }
}

async function measure(
  { context, server, url }: ModuleServer,
  crossings: number,
): ReturnType<typeof day> {
  const road = await openRoad(openToll(context), GANTRIES);
  const bodyOf = (sightings: Sighting[], index: number): string => {
    const { secret } = road.gantries[index % GANTRIES] as (typeof road.gantries)[number];
    return JSON.stringify(signDocument(core, LIVE_CHECK, { version: 1, sightings }, secret));
  };

  // Cars are made an hour at a time, with the clock stopped.
  const rushCars = Math.max(Math.round(RUSH_SHARE * crossings), LEAST_RUSH_CARS);
  const full = { cars: 0, ms: 0, latencies: [] as number[] };
  for (let hour = 0; hour < 24; hour++) {
    const count = Math.ceil((crossings - rushCars - full.cars) / (24 - hour));
    const { fresh, reused } = await road.cars(count, START + 3600 * hour);
    const bodies = [...inChunks(fresh, CARS_A_REQUEST)].map(bodyOf).values();
    const agent = new Agent({ keepAlive: true });
    const started = performance.now();
    await Promise.all(
      road.gantries.map(async () => {
        for (const body of bodies) full.latencies.push(await check(url, agent, body, 'ok'));
      }),
    );
    full.ms += performance.now() - started;
    full.cars += count;
    await check(url, agent, bodyOf([reused], 0), 'conflict');
    agent.destroy();
    console.error(`${full.cars} of ${crossings} crossings`);
  }

  // Arrivals are random and wait for no answer, so a stall counts against every car behind it.
  const { fresh } = await road.cars(rushCars, START + 86_000);
  const agent = new Agent({ keepAlive: true });
  const checks: Promise<number>[] = [];
  const bodies = fresh.map((sighting, index) => bodyOf([sighting], index));
  let due = performance.now();
  for (const body of bodies) {
    due -= (1000 / RUSH) * Math.log(1 - Math.random());
    if (due > performance.now()) await sleep(due - performance.now());
    checks.push(check(url, agent, body, 'ok', Math.min(due, performance.now())));
  }
  const rush = await Promise.all(checks);
  agent.destroy();

  // Every car has its answer. After a crash, the store must still have them all.
  await server.stop('SIGKILL');
  const { stored } = await context.store
    .selectFrom('toll_heard')
    .select((eb) => eb.fn.countAll<number>().as('stored'))
    .executeTakeFirstOrThrow();
  await sql`pragma wal_checkpoint(truncate)`.execute(context.store);
  return {
    crossings,
    lost: crossings - stored,
    checks_per_second: (1000 * full.cars) / full.ms,
    full_speed_s: full.ms / 1000,
    full_speed_p50_ms: quantile(full.latencies, 0.5),
    full_speed_p99_ms: quantile(full.latencies, 0.99),
    rush_per_second: RUSH,
    rush_cars: rushCars,
    rush_p50_ms: quantile(rush, 0.5),
    rush_p99_ms: quantile(rush, 0.99),
    day_bytes_per_token: (await stat(sqlitePath(context.dir))).size / stored,
  };
}

/** Milliseconds until the answer. With Node's plain client, since it shares the server's cores. */
function check(
  url: string,
  agent: Agent,
  body: string,
  wanted: string,
  since = performance.now(),
): Promise<number> {
  const options = { method: 'POST', agent, headers: { 'content-type': 'application/json' } };
  return new Promise((resolve, reject) => {
    request(url + TOLL_ROUTES.check, options, (reply) => resolve(json(reply)))
      .on('error', reject)
      .end(body);
  }).then((answer) => {
    const ms = performance.now() - since;
    assert.deepEqual(new Set(Verdicts.parse(answer).verdicts), new Set([wanted]));
    return ms;
  });
}
