// Sends the sealed ballot, always as the same bytes. Whatever the server answers, its events never
// go into another ballot.
import { encodeBucket } from '../../protocol/bucket.ts';
import { fromUtf8 } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import { GRACE_DAYS } from '../../protocol/manifest.ts';
import { parseJson } from '../../protocol/parse.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { openDocument, Signed } from '../../protocol/signed.ts';
import { dayOf } from '../../protocol/time.ts';
import { RECEIPT } from '../../protocol/upload.ts';
import type { BallotRecord } from '../api/activity.ts';
import { BALLOTS, OUTBOX, type Outbox } from '../store/network.ts';
import { save, update } from '../store/record.ts';
import type { Writer } from '../store/storage.ts';
import { faultOf, mayPass, refusalOf } from './faults.ts';
import { hashOf } from './files.ts';
import { request } from './request.ts';
import type { Run } from './run.ts';

const MAX_RECEIPT_BYTES = 4096;

/** False if no ballot waited. It throws the refusal of one that was not accepted. */
export async function sendBallot(run: Run): Promise<boolean> {
  const outbox = await run.get(OUTBOX);
  if (!outbox) return false;
  const sha256 = hashOf(run, outbox.upload);
  const note = (change: Partial<BallotRecord>): Promise<void> =>
    run.write(async (writer) => {
      if (change.state) save(writer, OUTBOX, null);
      await amendBallot(writer, sha256, change);
    });

  // Only the server's clock can end a ballot's grace, so even a late one gets a try.
  const late = dayOf(run.now()) > outbox.lastDay + GRACE_DAYS;
  try {
    const reply = await request(run, 'ballot', ROUTES.ballots, MAX_RECEIPT_BYTES, outbox.upload);
    const record = (await run.get(BALLOTS)).find((ballot) => ballot.sha256 === sha256);
    checkReceipt(run, outbox, reply, record ?? { sha256 });
    await note({ state: 'accepted', receipt: fromUtf8(reply), fault: null });
    return true;
  } catch (error) {
    const refusal = refusalOf(error);
    const fault = faultOf(refusal, run.now());
    if (late) await note({ state: 'expired', fault });
    else await note(mayPass(refusal) ? { fault } : { state: 'refused', fault });
    throw refusal;
  }
}

export function amendBallot(
  writer: Writer,
  sha256: string,
  change: Partial<BallotRecord>,
): Promise<void> {
  return update(writer, BALLOTS, (all) =>
    all.map((ballot) => (ballot.sha256 === sha256 ? { ...ballot, ...change } : ballot)),
  );
}

/** If the log was damaged, the hash is all that is left to compare. */
function checkReceipt(
  { core }: Run,
  { operatorKey }: Outbox,
  reply: Uint8Array,
  sent: BallotRecord | { sha256: string },
): void {
  let matches = false;
  try {
    const signed = parseJson(Signed, reply, 'the receipt');
    const receipt = openDocument(core, RECEIPT, signed, [
      { name: 'the operator', key: operatorKey },
    ]);
    matches =
      receipt.upload === sent.sha256 &&
      (!('key' in sent) ||
        (receipt.key === sent.key &&
          receipt.manifest === sent.manifest &&
          receipt.day === sent.day &&
          receipt.bucket === encodeBucket(sent.bucket)));
  } catch (error) {
    throw new Refusal('bad_reply', refusalOf(error).message);
  }
  if (!matches) throw new Refusal('bad_reply', 'the receipt is for another ballot');
}
