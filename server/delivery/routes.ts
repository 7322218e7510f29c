// The gateway to the PIR servers. They see a bare request: no token and no address.
import { type Request, Router } from 'express';
import { Counter } from 'prom-client';
import * as core from '#core/node.js';
import { readInto } from '../../host/body.ts';
import { concat, toHex } from '../../protocol/bytes.ts';
import type { PirParams } from '../../protocol/catalog.ts';
import { asRefusal, Refusal } from '../../protocol/errors.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { dateOf, dayOf } from '../../protocol/time.ts';
import { UPLOAD_HEADER_BYTES } from '../../protocol/upload.ts';
import { Room } from '../admission/room.ts';
import { admit } from '../admission/uploads.ts';
import type { Context } from '../context.ts';
import { currentCatalogs } from '../store/catalogs.ts';
import { returnAnswer, takeAnswer } from '../store/tokens.ts';
import { PirServers } from './forward.ts';

/** One for the day, and two for replies that get lost. */
const ANSWERS_PER_TOKEN = 3;
/** A version byte and the catalog's hash. */
const QUERY_HEADER_BYTES = 33;

export function deliveryRoutes(context: Context): Router {
  const { store, config, now } = context;
  const room = new Room(config.ingest);
  const servers = new PirServers(context);
  const outcomes = new Counter({
    name: 'blindtab_pir_requests_total',
    help: 'PIR requests, by "answered" or the code of their refusal',
    labelNames: ['outcome'],
    registers: [context.metrics],
  });

  async function answer(request: Request): Promise<Uint8Array> {
    room.refuseIfFull();
    const admitted = await admit(context, request, 'fetch');
    const today = dayOf(now());
    if (today > admitted.epoch.manifest.lastDay) {
      throw new Refusal('stale_catalog', "this catalog's epoch is over");
    }
    // Yesterday's still serves, for a request that was made just before midnight.
    if (admitted.day < today - 1) {
      throw new Refusal('bad_token', `this fetch token was for ${dateOf(admitted.day)}`);
    }
    // The catalog that a request names fixes its length, so a stale one is refused unread.
    const header = new Uint8Array(QUERY_HEADER_BYTES);
    if ((await readInto(request, header, config.ingest.patienceMs)) < header.length) {
      throw new Refusal('bad_length', 'the PIR request is cut short');
    }
    const params = await paramsOf(context, admitted.manifest, toHex(header.subarray(1)));
    const { requestBytes, answerBytes } = core.pirShape(params);
    const start = concat([admitted.start, header]);

    return room.receive(request, { ...admitted, start }, requestBytes, async (upload) => {
      const query = upload.subarray(UPLOAD_HEADER_BYTES);
      core.pirCheckRequest(params, query);
      if (!(await takeAnswer(store, admitted, ANSWERS_PER_TOKEN))) {
        throw new Refusal('token_spent', `this token has had its ${ANSWERS_PER_TOKEN} answers`);
      }
      try {
        return await servers.answer(query, answerBytes);
      } catch (error) {
        await returnAnswer(store, admitted);
        throw error;
      }
    });
  }

  return Router().post(ROUTES.creatives, async (request, response) => {
    try {
      const bytes = await answer(request);
      response.type('application/octet-stream').end(bytes);
      outcomes.inc({ outcome: 'answered' });
    } catch (error) {
      outcomes.inc({ outcome: asRefusal(error)?.code ?? 'internal' });
      throw error;
    }
  });
}

async function paramsOf({ store }: Context, manifest: string, hash: string): Promise<PirParams> {
  const catalog = (await currentCatalogs(store, manifest)).find(({ file }) => file === hash);
  if (catalog?.delivery.mode === 'pir') return catalog.delivery.params;
  throw new Refusal('stale_catalog', 'no PIR catalog in force has that hash; read the directory');
}
