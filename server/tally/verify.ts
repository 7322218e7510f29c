// Checks an audit bundle with no server, store or secret, and says what that does and does not show.
import * as core from '#core/node.js';
import { readInputFile } from '../../host/files.ts';
import { fromHex, toHex } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import { COUNTERS, MANIFEST, type Manifest } from '../../protocol/manifest.ts';
import { documentId, openDocument, peekDocument } from '../../protocol/signed.ts';
import {
  BATCH_REQUEST,
  type BatchRequest,
  type BatchTags,
  batchTags,
  checkBatchSize,
  countBallots,
  NOISE_BALLOT,
  splitBytes,
  TAG_BYTES,
} from '../../protocol/trustee-batch.ts';
import {
  type AuditBundle,
  SUM_STATEMENT,
  type SumStatement,
  type TotalsRow,
} from '../../protocol/trustee-bundle.ts';
import { fingerprint, planId, sameFingerprint } from '../../protocol/trustee-charter.ts';
import { Files } from '../../protocol/trustee-parcel.ts';
import { keptBallotPath } from '../ballots/kept.ts';
import { blame } from '../epochs/errand.ts';
import { inChunks } from '../store/chunks.ts';

/** The verifier is cheapest with this many ballots a call. */
const BALLOTS_AT_ONCE = 64;

export interface VerifyOptions {
  /** The network's, from a source other than the bundle. */
  fingerprint?: string;
  /** The folder of kept ballots. */
  ballots?: string;
}

export interface Verified {
  fingerprint: string;
  trustees: string[];
  manifest: string;
  request: string;
  ballots: number;
  checked: string[];
  notChecked: string[];
  totals: TotalsRow[];
}

/** What the checks below have established so far. */
interface Setting {
  id: string;
  manifest: Manifest;
  files: Files;
}

export async function verifyBundle(bundle: AuditBundle, options: VerifyOptions): Promise<Verified> {
  const files = new Files(core);
  for (const text of bundle.files) files.add(Buffer.from(text, 'base64'));
  const { trustees, operatorKey, rules } = peekDocument(MANIFEST, bundle.manifest);
  const manifest = openDocument(core, MANIFEST, bundle.manifest, trustees);
  const setting = { id: documentId(core, bundle.manifest.body), manifest, files };
  const found = fingerprint(core, manifest);
  if (options.fingerprint !== undefined && !sameFingerprint(options.fingerprint, found)) {
    throw new Refusal('bad_fingerprint', `the bundle is from another network, ${found}`);
  }
  const keys = await checkKeys(setting);

  const request = openDocument(core, BATCH_REQUEST, bundle.request, trustees);
  const operator = { name: 'the operator', key: operatorKey };
  const statement = openDocument(core, SUM_STATEMENT, bundle.statement, [operator]);
  const requestId = documentId(core, bundle.request.body);
  if (request.manifest !== setting.id || statement.request !== requestId) {
    throw new Refusal('bad_bundle', 'its parts are from different batches');
  }
  checkBatchSize(request, manifest);
  const tags = batchTags(request, files);
  await core.checkBatchTags(fromHex(setting.id), tags);
  const noise = checkNoise(setting, request, bundle);
  const shares = await checkShares(setting, tags, bundle.shares);

  const slots = statement.whole ? undefined : statement.ads.map(({ slot }) => slot);
  const sum = files.get(statement.sum);
  const totals = spreadTotals(bundle.totals, statement, rules.ads);
  await core.checkTotals(rules, await core.addSums(rules, [sum, ...noise]), shares, totals, slots);
  if (options.ballots !== undefined) {
    const added = await addKeptBallots(setting, keys, tags, options.ballots);
    if (Buffer.compare(slots ? core.maskSum(rules, added, slots) : added, sum) !== 0) {
      throw new Refusal('bad_bundle', "the operator's sum is not the sum of the listed ballots");
    }
  }

  const ballots = countBallots(request);
  const noised = noise.length > 0;
  const claims: [checked: boolean, claim: string | false][] = [
    [
      options.fingerprint !== undefined,
      'the operator and trustees have the fingerprint you expect',
    ],
    [true, 'every trustee signed the manifest, and proved its share of the keys'],
    [
      true,
      `every trustee signed the list of ${ballots} ballots, whose tags are valid and distinct`,
    ],
    [true, noised && 'the batch holds one signed noise ballot from each trustee'],
    [true, 'every decryption share has a valid proof'],
    [
      true,
      `the totals of ${slots ? 'these ads' : 'all slots'} are the decryption of the operator's sum`,
    ],
    [
      options.ballots !== undefined,
      'each listed ballot has a valid proof, and the sum is their sum',
    ],
    [false, noised && 'the noise was drawn honestly'],
    [false, 'each slot held the ad that the operator says it did'],
    [false, 'the ballots came from real devices, and none was left out'],
  ];
  const listed = (wanted: boolean): string[] =>
    claims.flatMap(([checked, claim]) => (claim && checked === wanted ? claim : []));
  return {
    fingerprint: found,
    trustees: trustees.map(({ name }) => name),
    manifest: setting.id,
    request: requestId,
    ballots,
    checked: listed(true),
    notChecked: listed(false),
    totals: bundle.totals,
  };
}

async function checkKeys({ manifest, files }: Setting): Promise<Uint8Array> {
  const context = fromHex(planId(core, manifest));
  const shares: Uint8Array[] = [];
  for (const [index, { name, key }] of manifest.trustees.entries()) {
    const share = files.get(manifest.shares[index] ?? `of ${name}'s key share`);
    const check = core.checkKeyShare(manifest.rules, context, fromHex(key), share);
    await blame(check, 'bad_key_share', `the key share of ${name} fails its proof of possession`);
    shares.push(share);
  }
  const keys = await core.combineKeyShares(manifest.rules, shares);
  if (toHex(core.sha256(keys)) === manifest.keys) return keys;
  throw new Refusal('bad_manifest', "the manifest's keys are not the sum of its key shares");
}

function checkNoise(
  { id, manifest, files }: Setting,
  request: BatchRequest,
  bundle: AuditBundle,
): Uint8Array[] {
  return manifest.trustees.slice(0, request.noise.length).map((trustee, index) => {
    const [listed, signed] = [request.noise[index], bundle.noise[index]];
    const ballot = signed && openDocument(core, NOISE_BALLOT, signed, [trustee]);
    if (ballot?.manifest !== id || ballot.serial !== listed?.serial || ballot.tag !== listed.tag) {
      throw new Refusal('bad_noise', `the noise ballot of ${trustee.name} is not this batch's`);
    }
    return files.get(ballot.sum);
  });
}

async function checkShares(
  { id, manifest, files }: Setting,
  tags: BatchTags,
  hashes: string[],
): Promise<Uint8Array[]> {
  const shares: Uint8Array[] = [];
  for (const [index, { name }] of manifest.trustees.entries()) {
    const share = files.get(hashes[index] ?? `of ${name}'s decryption share`);
    const keyShare = files.get(manifest.shares[index] ?? '');
    const check = core.checkDecryptionShare(manifest.rules, fromHex(id), keyShare, tags, share);
    await blame(check, 'bad_share', `the decryption share of ${name} fails its proof`);
    shares.push(share);
  }
  return shares;
}

/** Refuses any row that the check of the totals would not look at. */
function spreadTotals(rows: TotalsRow[], { ads, whole }: SumStatement, slots: number): Int32Array {
  const adAt = new Map(ads.map(({ slot, ad }) => [slot, ad]));
  const seen = new Set<number>();
  const totals = new Int32Array(slots * COUNTERS.length);
  for (const row of rows) {
    const stated = adAt.get(row.slot) ?? (whole ? null : undefined);
    if (row.slot >= slots || row.ad !== stated || seen.has(row.slot)) {
      throw new Refusal('bad_totals', `the row of slot ${row.slot} repeats, or is not of its ad`);
    }
    seen.add(row.slot);
    totals.set(
      COUNTERS.map((name) => row[name]),
      row.slot * COUNTERS.length,
    );
  }
  return totals;
}

async function addKeptBallots(
  { id, manifest: { rules } }: Setting,
  keys: Uint8Array,
  { groups }: BatchTags,
  folder: string,
): Promise<Uint8Array> {
  const verifier = await core.BallotVerifier.load(rules, fromHex(id), keys);
  const { ballotBytes } = core.ballotShape(rules);
  const listed = groups.flatMap(({ tags }) => splitBytes(tags, TAG_BYTES));
  let total: Uint8Array[] = [];
  for (const tags of inChunks(listed, BALLOTS_AT_ONCE)) {
    const paths = tags.map((tag) => keptBallotPath(folder, id, tag));
    const ballots = await Promise.all(paths.map((path) => readInputFile(path, ballotBytes)));
    const { verdicts, sum } = await verifier.verify(ballots);
    for (const [index, tag] of tags.entries()) {
      const proved = verdicts[index]?.tag;
      if (proved && Buffer.compare(proved, tag) === 0) continue;
      throw new Refusal('bad_proof', `${paths[index]} is not a valid ballot with the listed tag`);
    }
    total = [await core.addSums(rules, [...total, sum])];
  }
  return core.addSums(rules, total);
}
