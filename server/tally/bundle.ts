// Makes the audit bundle of a final batch.
import * as core from '#core/node.js';
import { Refusal } from '../../protocol/errors.ts';
import { parseJson } from '../../protocol/parse.ts';
import { documentId, peekDocument, Signed, signDocument } from '../../protocol/signed.ts';
import { BATCH_REQUEST } from '../../protocol/trustee-batch.ts';
import {
  type AuditBundle,
  MAX_BUNDLE_BYTES,
  SUM_STATEMENT,
  type SumStatement,
} from '../../protocol/trustee-bundle.ts';
import { knownEpoch } from '../admission/epochs.ts';
import type { Context } from '../context.ts';
import { slotAds } from '../store/catalogs.ts';
import { getFile } from '../store/files.ts';
import { noiseOfBatch } from '../store/noise.ts';
import type { Store } from '../store/open.ts';
import { finalBatch, sharesOfRequest, sumOfBatch } from '../store/requests.ts';
import { loadFiles } from './request.ts';
import { countersAt, decodeTotals, isZero } from './totals.ts';

/** Base64 takes a third more, and the totals need room too. */
const MAX_FILES_BYTES = 0.7 * MAX_BUNDLE_BYTES;

async function getSigned(store: Store, file: string): Promise<Signed> {
  return parseJson(Signed, await getFile(store, file), 'a stored document', 'internal');
}

/**
 * With `ads`, an advertiser's bundle. The shares would open any slot, so its sum is blank in all
 * but the slots of those ads.
 */
export async function auditBundle(
  { store, keys }: Context,
  batchId: string,
  ads: string[] | null,
): Promise<AuditBundle> {
  const batch = await finalBatch(store, batchId);
  if (!batch) throw new Refusal('not_found', `no final batch has the id ${batchId}`);
  const { id, file, manifest } = await knownEpoch(store, batch.manifest);
  const own = new Set(ads);
  const listed = new Map(
    [...(await slotAds(store, id, batch.edition))].filter(([, ad]) => !ads || own.has(ad)),
  );
  if (ads && listed.size === 0) throw new Refusal('not_found', 'this batch counts none of the ads');
  const slots = ads
    ? [...listed.keys()].sort((a, b) => a - b)
    : Array.from({ length: manifest.rules.ads }, (_, slot) => slot);

  const request = await getSigned(store, batch.file);
  const requestId = documentId(core, request.body);
  const tags = peekDocument(BATCH_REQUEST, request);
  const files = await loadFiles(store, [...manifest.shares, tags.keys, tags.proofs]);
  const inOrder = <Row extends { trustee: string }>(rows: Row[]): Row[] =>
    manifest.trustees.flatMap(({ key }) => rows.filter(({ trustee }) => trustee === key));
  const shares = inOrder(await sharesOfRequest(store, requestId)).map((row) =>
    files.add(row.share),
  );
  const noise = inOrder(await noiseOfBatch(store, batchId));
  for (const { sum } of noise) files.add(sum);

  const sum = await sumOfBatch(store, batchId);
  const statement: SumStatement = {
    version: 1,
    request: requestId,
    whole: !ads,
    ads: [...listed].map(([slot, ad]) => ({ slot, ad })),
    sum: files.add(ads ? core.maskSum(manifest.rules, sum, slots) : sum),
  };
  if (files.bytes > MAX_FILES_BYTES) {
    throw new Refusal('too_large', `this batch's bundle would be over ${MAX_BUNDLE_BYTES} bytes`);
  }
  const totals = decodeTotals(batch.totals);
  return {
    version: 1,
    totals: slots
      .map((slot) => ({ slot, ad: listed.get(slot) ?? null, ...countersAt(totals, slot) }))
      .filter((row) => row.ad !== null || !isZero(row)),
    manifest: await getSigned(store, file),
    request,
    statement: signDocument(core, SUM_STATEMENT, statement, keys.signing),
    noise: noise.map(({ signed }) => JSON.parse(signed)),
    shares,
    files: files.all().map((bytes) => Buffer.from(bytes).toString('base64')),
  };
}
