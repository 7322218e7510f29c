// The gateway to the PIR servers. They see a bare request: no token and no address.
import { type Request, Router } from 'express';
import { Counter } from 'prom-client';
import * as core from '#core/node.js';
import { toHex } from '../../protocol/bytes.ts';
import { asRefusal, Refusal } from '../../protocol/errors.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { dateOf, dayOf } from '../../protocol/time.ts';
import { UPLOAD_HEADER_BYTES } from '../../protocol/upload.ts';
import { admit, Room, readUpload } from '../admission/uploads.ts';
import type { Context } from '../context.ts';
import { currentCatalogs } from '../store/catalogs.ts';
import { returnAnswer, takeAnswer } from '../store/tokens.ts';
import { PirServers } from './forward.ts';

/** One for the day, and two for replies that get lost. */
const ANSWERS_PER_TOKEN = 3;
/** Above the request of the largest database that the core allows. */
const MAX_REQUEST_BYTES = 3 * 2 ** 20;
/** A version byte and the catalog's hash. */
const QUERY_HEADER_BYTES = 33;

export function deliveryRoutes(context: Context): Router {
  const { store, config, now } = context;
  const room = new Room(config.ingest.queueBytes);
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
    const bytes = admitted.statedBytes ?? MAX_REQUEST_BYTES;
    if (bytes > MAX_REQUEST_BYTES) {
      throw new Refusal('too_large', `a PIR request has at most ${MAX_REQUEST_BYTES} bytes`);
    }

    return room.hold(admitted, bytes, async () => {
      const upload = await readUpload(context, request, admitted, MAX_REQUEST_BYTES);
      const query = upload.subarray(UPLOAD_HEADER_BYTES);
      const answerBytes = await checkQuery(context, admitted.manifest, query);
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

/** Checks a request against the catalog that it names, and returns the length of its answer. */
async function checkQuery(
  { store }: Context,
  manifest: string,
  query: Uint8Array,
): Promise<number> {
  // A stale catalog may have had other parameters, so the hash is read before the length is judged.
  const named = toHex(query.subarray(1, QUERY_HEADER_BYTES));
  if (query.length < QUERY_HEADER_BYTES)
    throw new Refusal('bad_length', 'the request is cut short');
  const catalog = (await currentCatalogs(store, manifest)).find(({ file }) => file === named);
  if (catalog?.delivery.mode !== 'pir') {
    throw new Refusal('stale_catalog', 'no PIR catalog in force has that hash; read the directory');
  }
  core.pirCheckRequest(catalog.delivery.params, query);
  return core.pirShape(catalog.delivery.params).answerBytes;
}
