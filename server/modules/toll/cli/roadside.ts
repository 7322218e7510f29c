// A gantry's folder, and the process that takes passages from its camera and receiver.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, open } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { pinnedDirectory } from '../../../../apps/shared/pinned-directory.ts';
import {
  createGantry,
  type Gantry,
  GantryIdentity,
  type Outcome,
} from '../../../../apps/toll/gantry.ts';
import { processClock } from '../../../../host/clock.ts';
import { type CsvCell, toCsv } from '../../../../host/csv.ts';
import { readInputFile, writeOutputFile } from '../../../../host/files.ts';
import { answerProblems, createApp, type Listening, listen } from '../../../../host/http.ts';
import type { Logger } from '../../../../host/log.ts';
import { fromUtf8, toHex } from '../../../../protocol/bytes.ts';
import { Refusal } from '../../../../protocol/errors.ts';
import { parse, parseJson } from '../../../../protocol/parse.ts';
import { inSequence } from '../../../../protocol/sequence.ts';
import { Heartbeat, Passage } from '../../../../protocol/toll/gantry.ts';
import { PASSAGE_ROUTE } from '../../../../protocol/toll/routes.ts';
import { secondsOf, timeName } from '../../../../protocol/toll/terms.ts';
import { bearerToken, isSameToken } from '../../../http/admin.ts';
import { jsonRoute } from '../../../http/json.ts';
import { openGantryFile } from '../../../store/toll/gantry-file.ts';
import { folderShelf } from '../../cli/folder-shelf.ts';
import { readChain } from '../../key-directory.ts';
import { core } from '../core.ts';
import { addGantry, type GantryPlan } from '../gantries.ts';
import { DIRECTORY, type Toll } from '../toll.ts';

const MAX_PASSAGE_BYTES = 256 * 1024;
/** A receiver that has been quiet for longer is taken to be down. */
const QUIET_SECONDS = 60;

const identityPath = (dir: string): string => join(dir, 'gantry.json');
const tokenPath = (dir: string): string => join(dir, 'receiver.token');

/** Lists a gantry, and makes the folder that goes to the roadside. */
export async function makeGantryFolder(
  toll: Toll,
  plan: GantryPlan,
  server: string,
  dir: string,
): Promise<void> {
  if (existsSync(identityPath(dir))) throw new Refusal('conflict', `${dir} already holds a gantry`);
  const secret = core.newSigningKey();
  const { rootKey } = await toll.directory();
  const given = { version: 1, ...plan, server, rootKey, secret: toHex(secret) };
  const identity = parse(GantryIdentity, given, 'the gantry');
  await mkdir(dir, { recursive: true, mode: 0o700 }).catch((error: NodeJS.ErrnoException) => {
    throw new Refusal('bad_request', `cannot make the folder ${dir} (${error.code})`);
  });
  await writeOutputFile(tokenPath(dir), randomBytes(32).toString('base64url'));
  await addGantry(toll, plan, core.signingPublicKey(secret));
  await writeOutputFile(identityPath(dir), JSON.stringify(identity, null, 2));
  const keys = pinnedDirectory({
    core,
    kind: DIRECTORY,
    shelf: folderShelf(dir),
    fetch,
    server,
    rootKey,
  });
  await keys.adopt(await readChain(toll.store, 'toll'));
}

export async function readReceiverToken(dir: string): Promise<string> {
  const token = fromUtf8(await readInputFile(tokenPath(dir), 1024)).trim();
  if (token.length < 16) throw new Refusal('bad_config', `${tokenPath(dir)} needs 16 characters`);
  return token;
}

export interface Roadside {
  gantry: Gantry;
  /** Takes a `Passage` or a `Heartbeat`. */
  take(input: unknown): Promise<Outcome | 'alive'>;
  close(): void;
}

export async function openRoadside(dir: string, offline = false): Promise<Roadside> {
  const path = identityPath(dir);
  const identity = parseJson(GantryIdentity, await readInputFile(path, 4096), path, 'bad_config');
  const { name } = identity;
  const store = openGantryFile(join(dir, 'gantry.sqlite'));
  const logPhotos = csvLog(join(dir, 'photos.csv'), ['time', 'gantry', 'plate', 'confidence']);
  const logHeard = csvLog(join(dir, 'heard.csv'), ['time', 'gantry', 'frame']);
  const gantry = createGantry({
    ...{ core, identity, store, fetch, offline },
    shelf: folderShelf(dir),
    now: processClock,
    async record({ time, plate, confidence, frames }) {
      // The frames first: a crash between the two must not leave a photo that looks unpaid.
      await logHeard(frames.map((frame) => [timeName(time), name, frame]));
      if (plate) await logPhotos([[timeName(time), name, plate, confidence]]);
    },
  });
  let aliveAt = Number.NEGATIVE_INFINITY;

  return {
    gantry,
    close: store.close,
    async take(input) {
      const now = secondsOf(processClock());
      if (typeof input === 'object' && input !== null && 'heartbeat' in input) {
        aliveAt = parse(Heartbeat, input, 'the heartbeat').time ?? now;
        const row = [timeName(aliveAt), name, ''];
        if ((await gantry.keyAt(aliveAt))?.terms.scheme === 'spot') await logHeard([row]);
        return 'alive';
      }
      const passage = parse(Passage, input, 'the passage');
      const { time = now } = passage;
      if (passage.frames.length > 0) aliveAt = time;
      const receiverDown = passage.receiverDown || Math.abs(time - aliveAt) > QUIET_SECONDS;
      return gantry.pass({ ...passage, time, receiverDown });
    },
  };
}

/** The file is opened for each write, so it can be moved away at any time. */
function csvLog(path: string, header: string[]): (rows: CsvCell[][]) => Promise<void> {
  const inTurn = inSequence();
  return (rows) =>
    inTurn(async () => {
      if (rows.length === 0) return;
      const file = await open(path, 'a', 0o600);
      try {
        const isNew = (await file.stat()).size === 0;
        await file.appendFile(isNew ? toCsv([header, ...rows]) : toCsv(rows).slice(1));
        await file.datasync();
      } finally {
        await file.close();
      }
    });
}

export function listenAtRoadside(
  roadside: Roadside,
  { host, port, token, log }: { host: string; port: number; token: string; log: Logger },
): Promise<Listening> {
  const app = createApp();
  app.post(
    PASSAGE_ROUTE,
    (request, _response, next) => {
      if (isSameToken(bearerToken(request) ?? '', token)) return next();
      throw new Refusal('unauthorized', "this route needs the token in the gantry's folder");
    },
    jsonRoute(z.unknown(), MAX_PASSAGE_BYTES, async (input) => ({
      outcome: await roadside.take(input),
    })),
  );
  answerProblems(app, log);
  return listen(app, host, port);
}
