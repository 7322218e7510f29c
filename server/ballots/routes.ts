// The ballot route. Each check comes before the work that it can save, and the receipt comes last.
import { createHash } from 'node:crypto';
import { type Request, Router } from 'express';
import { Counter, Gauge } from 'prom-client';
import * as core from '#core/node.js';
import { decodeBucket } from '../../protocol/bucket.ts';
import { toHex } from '../../protocol/bytes.ts';
import { asRefusal, Refusal } from '../../protocol/errors.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { type Signed, signDocument } from '../../protocol/signed.ts';
import { RECEIPT, type Receipt, UPLOAD_HEADER_BYTES } from '../../protocol/upload.ts';
import { Room } from '../admission/room.ts';
import { type Admitted, admit } from '../admission/uploads.ts';
import type { Context } from '../context.ts';
import { currentCatalogs } from '../store/catalogs.ts';
import type { Lane } from '../store/open-batches.ts';
import { Ingest } from './ingest.ts';
import { RefusalCounter } from './refusals.ts';

export function ballotRoutes(context: Context): Router {
  const room = new Room(context.config.ingest);
  const ingest = new Ingest(context);
  const refusals = new RefusalCounter(context);
  context.closers.push(() => refusals.flush());
  const outcomes = ballotMetrics(context, room);

  async function receive(request: Request): Promise<Signed> {
    room.refuseIfFull();
    const admitted = await admit(context, request, 'ballot');
    const { epoch, nonce } = admitted;
    const { ballotBytes } = core.ballotShape(epoch.manifest.rules);
    return room.receive(request, admitted, ballotBytes, async (whole) => {
      const ballot = whole.subarray(UPLOAD_HEADER_BYTES);
      const lane = await laneOf(context, admitted, ballot);
      const upload = createHash('sha256').update(whole).digest();

      const { verdict, detail } = await ingest.submit({ epoch, lane, nonce, upload, ballot });
      if (verdict !== 'accepted') throw new Refusal(verdict, detail);
      const { manifest, day, bucket } = lane;
      const receipt: Receipt = {
        version: 1,
        manifest,
        day,
        bucket,
        key: detail,
        upload: toHex(upload),
      };
      return signDocument(core, RECEIPT, receipt, context.keys.signing);
    });
  }

  return Router().post(ROUTES.ballots, async (request, response) => {
    try {
      response.json(await receive(request));
      outcomes.inc({ outcome: 'accepted' });
    } catch (error) {
      const code = asRefusal(error)?.code ?? 'internal';
      outcomes.inc({ outcome: code });
      refusals.count(code);
      throw error;
    }
  });
}

/** Checks that the ballot's header is the one that its token allows. */
async function laneOf({ store }: Context, admitted: Admitted, ballot: Uint8Array): Promise<Lane> {
  const { manifest, day, nonce, epoch } = admitted;
  const header = core.readBallotHeader(ballot);
  if (toHex(header.manifestId) !== manifest) {
    throw new Refusal('wrong_manifest', 'the ballot was sealed under another manifest');
  }
  if (header.day !== day || Buffer.compare(header.binding, nonce) !== 0) {
    throw new Refusal('bad_token', 'the ballot was sealed for another token');
  }
  const bucket = decodeBucket(header.bucket, epoch.manifest.buckets);
  if (!bucket) throw new Refusal('bad_bucket', 'the manifest lists no such language or country');
  if (bucket.edition > 0) {
    const catalogs = await currentCatalogs(store, manifest);
    if (!catalogs.some(({ edition }) => edition === bucket.edition)) {
      throw new Refusal('bad_bucket', `this epoch has no edition ${bucket.edition}`);
    }
  }
  return { manifest, day, bucket: header.bucket, ...bucket };
}

function ballotMetrics({ metrics }: Context, room: Room): Counter<'outcome'> {
  new Gauge({
    name: 'blindtab_ballot_queue_bytes',
    help: 'Bytes of ballots being read, queued or verified',
    registers: [metrics],
    collect() {
      this.set(room.usedBytes);
    },
  });
  return new Counter({
    name: 'blindtab_ballot_uploads_total',
    help: 'Ballot uploads, by "accepted" or the code of their refusal',
    labelNames: ['outcome'],
    registers: [metrics],
  });
}
