// Seals the day's ballot. Two ballots from one pad would reveal their difference, so one transaction
// stores the bytes, erases the pad, spends the token and takes the events out of the queue. Bytes
// whose transaction failed are never sent.
import { TOKEN_NONCE_BYTES } from '../../protocol/admission.ts';
import { type Bucket, encodeBucket } from '../../protocol/bucket.ts';
import { fromHex, toHex } from '../../protocol/bytes.ts';
import { asRefusal, Refusal } from '../../protocol/errors.ts';
import { dayOf } from '../../protocol/time.ts';
import { encodeUpload } from '../../protocol/upload.ts';
import type { BallotRecord } from '../api/activity.ts';
import { DROPPED, QUEUE } from '../store/counting.ts';
import { BALLOTS, type Network, OUTBOX } from '../store/network.ts';
import type { Preferences } from '../store/preferences.ts';
import { append, load, save, update } from '../store/record.ts';
import { marketOf } from '../targeting/viewer.ts';
import { findToken, spendToken } from './admission.ts';
import { loadCatalog } from './catalog.ts';
import { hashOf } from './files.ts';
import { loadKeys } from './manifest.ts';
import { packEvents } from './pack.ts';
import { erasePad, finishPad, holdsPad } from './pad.ts';
import { findSlots } from './pages.ts';
import type { Run } from './run.ts';

/** K follows the version byte and the header. */
const KEY_AT = 73;
const EXCERPT_BYTES = 512;
const MAX_BALLOTS_LOGGED = 60;
const MAX_DROPPED_LOGGED = 200;

/** False if today's ballot was sealed before. */
export async function sealBallot(run: Run, network: Network): Promise<boolean> {
  try {
    return await sealOnce(run, network);
  } catch (error) {
    const code = asRefusal(error)?.code;
    if (code !== 'bad_pad' && code !== 'bad_length') throw error;
    await run.write(erasePad);
    return sealOnce(run, network);
  }
}

async function sealOnce(run: Run, network: Network): Promise<boolean> {
  const { manifestId: manifest } = network;
  const { rules, operatorKey, lastDay } = network.manifest;
  const day = dayOf(run.now());
  const token = await run.read((reader) => findToken(reader, network, day, 'ballot'));
  if (!token) return false;
  if (await run.get(OUTBOX)) throw new Refusal('not_ready', 'the ballot before has no receipt yet');

  const keys = await loadKeys(run, network.manifest);
  const catalog = await loadCatalog(run, network, network.catalog);
  const pad = await finishPad(run, network, keys);
  const { queue, bucket } = await run.read(async (reader, preferences) => ({
    queue: await load(reader, QUEUE),
    bucket: bucketOf(run, network, preferences),
  }));
  const slots = await findSlots(run, catalog, new Set(queue.map(({ label }) => label.ad)));
  const { lines, waiting, dropped } = packEvents(queue, slots, rules);

  const binding = token.subarray(0, TOKEN_NONCE_BYTES);
  const header = { manifestId: fromHex(manifest), day, bucket: encodeBucket(bucket), binding };
  const entries = lines.map((line) => ({ ...line, slot: slots.get(line.ad) as number }));
  const payload = await run.core.sealBallot(rules, keys, pad.secret, pad.bytes, header, entries);
  const upload = encodeUpload({ manifest, day, token, payload });
  const record: BallotRecord = {
    sha256: hashOf(run, upload),
    size: upload.length,
    excerpt: toHex(upload.subarray(0, EXCERPT_BYTES)),
    sealedAt: run.now(),
    manifest,
    day,
    bucket,
    key: toHex(payload.subarray(KEY_AT, KEY_AT + 32)),
    lines,
    state: 'sending',
    receipt: null,
    fault: null,
    inclusion: null,
  };

  return run.write(async (writer) => {
    if (!(await findToken(writer, network, day, 'ballot'))) return false;
    if ((pad.stored && !(await holdsPad(writer, pad.secret))) || (await load(writer, OUTBOX))) {
      throw new Refusal('conflict', 'another ballot was sealed at the same time');
    }
    await erasePad(writer);
    await spendToken(writer, day, 'ballot');
    save(writer, OUTBOX, { upload, operatorKey, lastDay });
    await update(writer, QUEUE, (latest) => [...waiting, ...latest.slice(queue.length)]);
    await append(writer, DROPPED, dropped, MAX_DROPPED_LOGGED);
    await append(writer, BALLOTS, [record], MAX_BALLOTS_LOGGED);
    return true;
  });
}

function bucketOf(run: Run, network: Network, preferences: Preferences): Bucket {
  const { country, languages } = marketOf(run, preferences, network.country);
  const { buckets } = network.manifest;
  return {
    edition: network.edition,
    language: buckets.languages.find((code) => code === languages[0]) ?? null,
    country: buckets.countries.find((code) => code === country) ?? null,
  };
}
