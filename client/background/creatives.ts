// The day's PIR request. A server can spoil one record and watch who reacts, so no request and no
// time depends on decoding: the answer is stored and the day marked done before it is opened.
import { concat, fromHex } from '../../protocol/bytes.ts';
import type { Catalog } from '../../protocol/catalog.ts';
import { Refusal } from '../../protocol/errors.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { dayOf } from '../../protocol/time.ts';
import { encodeUpload } from '../../protocol/upload.ts';
import { CAMPAIGNS } from '../store/counting.ts';
import {
  FAILED_CREATIVES,
  FILES,
  NETWORK,
  type Network,
  QUERY,
  type Query,
  type ShelfAd,
} from '../store/network.ts';
import type { Preferences } from '../store/preferences.ts';
import { load, loadBytes, save } from '../store/record.ts';
import type { Reader } from '../store/storage.ts';
import { loadViewer } from '../targeting/viewer.ts';
import { findToken, spendToken } from './admission.ts';
import { loadCatalog } from './catalog.ts';
import { mayPass, refusalOf } from './faults.ts';
import { hashOf } from './files.ts';
import { pagesOf } from './pages.ts';
import { bestOfShards, type Outlook, rankAds } from './rank.ts';
import { request } from './request.ts';
import type { Run } from './run.ts';
import {
  type Arrival,
  checkCreative,
  heldCreatives,
  loadMasks,
  restock,
  shelvable,
  shows,
  storeArrivals,
} from './stock.ts';
import { requireNetwork, sync } from './sync.ts';

/** At most 10 MB. */
export const MAX_SHELF_ADS = 256;

/** False if there was nothing to ask: today's request is done, or the catalog is a bundle. */
export async function askForCreatives(run: Run): Promise<boolean> {
  try {
    return await askOnce(run);
  } catch (error) {
    if (refusalOf(error).code !== 'stale_catalog') throw error;
    await sync(run);
    return askOnce(run);
  }
}

async function askOnce(run: Run): Promise<boolean> {
  const held = await run.get(QUERY);
  if (held?.answer) return false;
  // Two different requests under one secret reveal both, so a retry sends the stored bytes.
  const query =
    held?.day === dayOf(run.now()) ? held : await makeQuery(run, await requireNetwork(run));
  if (!query) return false;

  const { answerBytes } = run.core.pirShape(query.params);
  try {
    const answer = await request(run, 'creatives', ROUTES.creatives, answerBytes, query.upload);
    if (answer.length !== answerBytes)
      throw new Refusal('bad_reply', 'the PIR answer is cut short');
    await run.write(async (writer) => {
      await spendToken(writer, query.day, 'fetch');
      save(writer, QUERY, { ...query, answer });
    });
    return true;
  } catch (error) {
    const refusal = refusalOf(error);
    if (mayPass(refusal)) throw refusal;
    await run.write(async (writer) => {
      if (refusal.code !== 'stale_catalog') await spendToken(writer, query.day, 'fetch');
      save(writer, QUERY, null);
    });
    throw refusal;
  }
}

async function makeQuery(run: Run, network: Network): Promise<Query | null> {
  const day = dayOf(run.now());
  const token = await run.read((reader) => findToken(reader, network, day, 'fetch'));
  if (!token) return null;
  const listing = await loadCatalog(run, network, network.catalog);
  const { delivery } = listing;
  if (delivery.mode !== 'pir') return null;
  const { params, groups } = delivery;
  await loadMasks(run, delivery);

  const wanted = await chooseWanted(run, network, listing, run.core.pirShape(params).shards);
  const { catalog, manifestId: manifest } = network;
  const { request: payload, secret } = await run.core.pirRequest(
    params,
    fromHex(catalog),
    choicesOf(wanted),
  );
  const upload = encodeUpload({ manifest, day, token, payload });
  const query = { day, catalog, upload, secret, params, groups, wanted, answer: null };
  await run.write(async (writer) => save(writer, QUERY, query));
  return query;
}

/** For each shard, the best ad that the device lacks. */
async function chooseWanted(
  run: Run,
  network: Network,
  catalog: Catalog,
  shards: number,
): Promise<(ShelfAd | null)[]> {
  const salt = String(run.random());
  const { held, failures, outlook } = await run.read(async (reader, preferences) => ({
    held: await heldCreatives(reader),
    failures: await load(reader, FAILED_CREATIVES),
    outlook: await loadOutlook(run, reader, preferences, network, salt),
  }));
  const failed = new Set(
    failures.filter((failure) => failure.catalog === network.catalog).map(({ ad }) => ad),
  );

  // An ad's rank does not depend on the others, so each page need only meet the best so far.
  let best = bestOfShards([], shards);
  for await (const ads of pagesOf(run, catalog)) {
    const lacking = ads
      .filter(shows)
      .filter((ad) => !held.has(ad.creative.sha256) && !failed.has(ad.id));
    best = bestOfShards(rankAds([...best.flatMap((ad) => ad ?? []), ...lacking], outlook), shards);
  }
  return best;
}

/** Opens a stored answer, shelves what passes its checks, and erases the secret. */
export async function openAnswer(run: Run): Promise<void> {
  const query = await run.get(QUERY);
  const network = await run.get(NETWORK);
  if (!query?.answer || !network) return;

  const catalog = await loadCatalog(run, network, network.catalog);
  const shelf = await shelvable(
    run,
    catalog,
    query.wanted.flatMap((ad) => ad ?? []),
  );
  const arrivals = await decode(run, query, query.answer);
  await run.write(async (writer, preferences) => {
    await storeArrivals(writer, arrivals, query.catalog, run.now());
    const outlook = await loadOutlook(run, writer, preferences, network, hashOf(run, query.secret));
    const limit = catalog.delivery.mode === 'pir' ? MAX_SHELF_ADS : Infinity;
    await restock(writer, shelf, (ads) => rankAds(ads, outlook).slice(0, limit));
    save(writer, QUERY, null);
  });
}

async function decode(run: Run, query: Query, answer: Uint8Array): Promise<Arrival[]> {
  const { params, secret, groups, wanted } = query;
  const masks: Uint8Array[] = [];
  await run.read(async (reader) => {
    for (const { mask } of groups)
      masks.push((await loadBytes(reader, FILES + mask)) ?? new Uint8Array());
  });
  const seeds = concat(groups.map(({ seed }) => fromHex(seed)));
  let records: (Uint8Array | null | undefined)[] = [];
  try {
    records = await run.core.pirDecode(
      params,
      secret,
      choicesOf(wanted),
      seeds,
      concat(masks),
      answer,
    );
  } catch {
    // Then every record has failed, which Activity shows and the server must not learn.
  }

  return wanted.flatMap((ad, shard) => {
    if (!ad) return [];
    const { length } = ad.creative;
    const record = records[shard];
    // With unchecked padding, an altered answer could pass for one choice alone.
    const sound = record?.subarray(length).every((byte) => byte === 0);
    return {
      ad,
      bytes:
        record && sound ? checkCreative(run, ad, new Uint8Array(record.subarray(0, length))) : null,
    };
  });
}

function choicesOf(wanted: readonly (ShelfAd | null)[]): Int32Array {
  return Int32Array.from(wanted, (ad) => ad?.creative.record?.index ?? -1);
}

async function loadOutlook(
  run: Run,
  reader: Reader,
  preferences: Preferences,
  { country }: Network,
  salt: string,
): Promise<Outlook> {
  return {
    viewer: await loadViewer(reader, run, preferences, country),
    today: dayOf(run.now()),
    views: new Map((await load(reader, CAMPAIGNS)).map(({ campaign, view }) => [campaign, view])),
    salt,
  };
}
