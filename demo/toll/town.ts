// An operator and its gantries as processes on loopback, and the air between them and a car.
import { join } from 'node:path';
import { z } from 'zod';
import { answerProblems, createApp, type Listening, listen } from '../../host/http.ts';
import { metresBetween } from '../../protocol/geography.ts';
import { type Remote, remote } from '../../protocol/remote.ts';
import type { PassageInput } from '../../protocol/toll/gantry.ts';
import { PASSAGE_ROUTE } from '../../protocol/toll/routes.ts';
import { Broadcasts, type TransmitterStatus } from '../../protocol/toll/transmitter.ts';
import type { ConfigInput } from '../../server/config.ts';
import type { Context } from '../../server/context.ts';
import { allowAnyPage, jsonRoute } from '../../server/http/json.ts';
import { makeGantryFolder, readReceiverToken } from '../../server/modules/toll/cli/roadside.ts';
import { core } from '../../server/modules/toll/core.ts';
import { rotateKeys } from '../../server/modules/toll/keys.ts';
import { openToll, type Toll } from '../../server/modules/toll/toll.ts';
import { type ModuleServer, startModuleServer } from '../module-server.ts';
import { freePort, service } from '../processes.ts';
import { SAMPLE_TRACK, SITES } from './route.ts';

export interface TownOptions {
  config(url: string): Partial<ConfigInput>;
  prepare?(context: Context): Promise<unknown>;
  port?: number | undefined;
  time: number;
  speed?: number;
}

export interface Town extends ModuleServer {
  toll: Toll;
  /** The driver's page, with the address of a car's transmitter in it. */
  driverUrl: string;
  operatorUrl: string;
  /** Reports a car to a gantry, as its camera and its working receiver would. */
  pass(gantry: string, passage: PassageInput & { time: number }): Promise<string>;
}

const KEY_MONTHS = 12;
const RANGE_METRES = 30;
const MAX_BROADCASTS_BYTES = 2 ** 20;
const Answer = z.object({ outcome: z.string() });

export async function startTown(options: TownOptions): Promise<Town> {
  const operator = await startModuleServer({
    ...options,
    async prepare(context) {
      await rotateKeys(openToll(context), core.newSigningKey(), KEY_MONTHS);
      await options.prepare?.(context);
    },
  });
  const toll = openToll(operator.context);
  const undo: (() => Promise<void>)[] = [operator.stop];
  const stop = async (): Promise<void> => {
    for (const step of undo.splice(0).reverse()) await step();
  };

  try {
    const gantries = new Map<string, Remote>();
    for (const { name, position } of SITES) {
      const [dir, port] = [join(operator.context.dir, '..', name), await freePort()];
      await makeGantryFolder(toll, { name, position, priceClass: 'standard' }, operator.url, dir);
      const flags = ['--dir', dir, '--port', String(port), '--sync-every', '1'];
      const gantry = service('server', ['toll', 'gantry', 'run', ...flags], operator.env);
      undo.push(gantry.stop);
      await gantry.start();
      const token = await readReceiverToken(dir);
      gantries.set(name, remote(fetch, `http://127.0.0.1:${port}`, { token }));
    }
    const pass: Town['pass'] = async (name, passage) => {
      const gantry = gantries.get(name) as Remote;
      if (passage.frames.length === 0) {
        await gantry.post(PASSAGE_ROUTE, { heartbeat: true, time: passage.time }, Answer);
      }
      return (await gantry.post(PASSAGE_ROUTE, passage, Answer)).outcome;
    };
    const air = await startAir(operator, pass);
    undo.push(air.close);
    return {
      ...{ ...operator, toll, pass, stop },
      driverUrl: `${operator.url}/toll/?transmitter=${air.url}/`,
      operatorUrl: `${operator.url}/toll-operator/#token=${operator.context.keys.admin}`,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** A car's transmitter. What it sends near a gantry is heard, and the town's clock follows it. */
function startAir({ now, setTime, context }: ModuleServer, pass: Town['pass']): Promise<Listening> {
  const status = (): TransmitterStatus => ({ version: 1, time: now(), sampleTrack: SAMPLE_TRACK });
  const app = createApp();
  app.use(allowAnyPage);
  app.get('/', (_request, response) => response.json(status()));
  app.post(
    '/',
    jsonRoute(Broadcasts, MAX_BROADCASTS_BYTES, async ({ broadcasts }) => {
      for (const { time, position, frame } of broadcasts) {
        const site = SITES.find((one) => metresBetween(one.position, position) < RANGE_METRES);
        if (site) await pass(site.name, { time, plate: 'YOURS', frames: [frame] });
      }
      setTime(Math.max(now(), 1000 * (broadcasts.at(-1)?.time ?? 0)));
      return status();
    }),
  );
  answerProblems(app, context.log);
  return listen(app, '127.0.0.1', 0);
}
