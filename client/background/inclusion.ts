// Looks for a ballot in the lists that every trustee signed. No request names the ballot, and it
// reads every list of the ballot's day and bucket, wherever the ballot turns up.
import { encodeBucket } from '../../protocol/bucket.ts';
import { MAX_FILE_BYTES } from '../../protocol/catalog.ts';
import { Refusal } from '../../protocol/errors.ts';
import { parseJson } from '../../protocol/parse.ts';
import { openDocument, Signed } from '../../protocol/signed.ts';
import {
  BATCH_REQUEST,
  countBallots,
  KEY_BYTES,
  listsKey,
  Openings,
  openingsPath,
} from '../../protocol/trustee-batch.ts';
import type { Inclusion } from '../api/activity.ts';
import { BALLOTS } from '../store/network.ts';
import { download } from './files.ts';
import { request } from './request.ts';
import type { Run } from './run.ts';
import { amendBallot } from './send.ts';

const MAX_OPENINGS_BYTES = 8 * 2 ** 20;
const MAX_LIST_BYTES = 4 * 2 ** 20;

export async function checkInclusion(run: Run, sha256: string): Promise<Inclusion> {
  const record = (await run.get(BALLOTS)).find((ballot) => ballot.sha256 === sha256);
  if (!record) throw new Refusal('not_found', 'this device has no such ballot');
  const { manifest, day, key } = record;
  const bucket = encodeBucket(record.bucket);

  const reply = await request(run, 'inclusion', openingsPath(manifest, day), MAX_OPENINGS_BYTES);
  const { batches } = parseJson(Openings, reply, 'the list of opened batches', 'bad_reply');
  let inclusion: Inclusion = { state: 'waiting', at: run.now() };
  let left = MAX_FILE_BYTES;
  for (const file of batches) {
    const bytes = await download(run, 'inclusion', file, MAX_LIST_BYTES);
    const signed = parseJson(Signed, bytes, 'an opened batch', 'bad_reply');
    const batch = openDocument(run.core, BATCH_REQUEST, signed, run.pins.trustees);
    const ballots = countBallots(batch);
    const fits =
      batch.manifest === manifest &&
      batch.groups.some((group) => group.day === day && group.bucket === bucket);
    left -= bytes.length + (fits ? ballots * KEY_BYTES : 0);
    if (left < 0)
      throw new Refusal('too_large', `that day's lists are over ${MAX_FILE_BYTES} bytes`);
    if (!fits) continue;

    const keys = await download(run, 'inclusion', batch.keys, ballots * KEY_BYTES);
    if (listsKey(batch, keys, { day, bucket, key }))
      inclusion = { state: 'opened', at: run.now(), ballots };
    else if (inclusion.state === 'waiting') inclusion = { state: 'missing', at: run.now() };
  }
  await run.write((writer) => amendBallot(writer, sha256, { inclusion }));
  return inclusion;
}
