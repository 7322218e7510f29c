// The routes that trustees poll, and the one by which a device finds the batch of its ballot.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Request, Router } from 'express';
import { z } from 'zod';
import * as core from '#core/node.js';
import { Hash, PublicKey } from '../../protocol/bytes.ts';
import { asRefusal, Refusal } from '../../protocol/errors.ts';
import { parse } from '../../protocol/parse.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { signDocument } from '../../protocol/signed.ts';
import { Day } from '../../protocol/time.ts';
import type { Openings } from '../../protocol/trustee-batch.ts';
import { CHARTER } from '../../protocol/trustee-charter.ts';
import { headEnd, MAX_PARCEL_BYTES, parcelHead } from '../../protocol/trustee-parcel.ts';
import { type Ticket, TRUSTEE_ROUTES } from '../../protocol/trustee-work.ts';
import type { Context } from '../context.ts';
import { charterOf } from '../epochs/plan.ts';
import { openedFiles } from '../store/requests.ts';
import { trusteeRow } from '../store/trustees.ts';
import { authenticate, takeAnswers } from './answers.ts';
import { packWork, trusteeByKey } from './work.ts';

/** How long a reply waits for the jobs that its answers set off, so as to carry the next step. */
const JOBS_WAIT_MS = 3000;

const OpeningsQuery = z.object({ manifest: Hash, day: z.coerce.number().pipe(Day) });

export function tallyRoutes(context: Context, runJobs: () => Promise<void>): Router {
  const { store, keys } = context;
  return Router()
    .get(TRUSTEE_ROUTES.charter, (_request, response) => {
      response.json(signDocument(core, CHARTER, charterOf(context), keys.signing));
    })
    .get(`${TRUSTEE_ROUTES.tickets}/:key`, async (request, response) => {
      const { key } = await trusteeByKey(context, parse(PublicKey, request.params.key, 'the key'));
      const { ticket } = await trusteeRow(store, key);
      response.json({ version: 1, ticket } satisfies Ticket);
    })
    .post(TRUSTEE_ROUTES.exchange, async (request, response) => {
      const parcel = await readParcel(context, request);
      const { trustee, id, taken, problems } = await takeAnswers(context, parcel);
      if (taken + problems.length > 0) {
        await Promise.race([runJobs(), sleep(JOBS_WAIT_MS, undefined, { ref: false })]);
      }
      response.type('application/octet-stream').end((await packWork(context, trustee, id)).parcel);
    })
    .get(`${ROUTES.openings}/:manifest/:day`, async (request, response) => {
      const { manifest, day } = parse(OpeningsQuery, request.params, 'the path');
      const batches = await openedFiles(store, manifest, day);
      response.json({ version: 1, batches } satisfies Openings);
    });
}

/** Reads past the head only once that proves to be a trustee's, and fresh. */
async function readParcel(context: Context, request: Request): Promise<Buffer> {
  const tooLarge = new Refusal('too_large', `a parcel is limited to ${MAX_PARCEL_BYTES} bytes`);
  if (Number(request.headers['content-length']) > MAX_PARCEL_BYTES) throw tooLarge;
  const chunks: Buffer[] = [];
  let [length, headBytes, admitted] = [0, Number.POSITIVE_INFINITY, false];
  try {
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      length += chunk.length;
      if (length > MAX_PARCEL_BYTES) throw tooLarge;
      chunks.push(chunk);
      if (!Number.isFinite(headBytes)) headBytes = headEnd(Buffer.concat(chunks));
      if (admitted || length < headBytes) continue;
      await authenticate(context, parcelHead(Buffer.concat(chunks)));
      admitted = true;
    }
  } catch (error) {
    if (asRefusal(error) || !request.readableAborted) throw error;
    throw new Refusal('bad_request', 'the body was cut short');
  }
  return Buffer.concat(chunks, length);
}
