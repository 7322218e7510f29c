import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import * as core from '#core/node.js';
import { insist, simulateDevice } from '../../demo/device.ts';
import { forEachInPool } from '../../demo/pool.ts';
import { groupBy } from '../../host/group-by.ts';
import { fromHex } from '../../protocol/bytes.ts';
import { decodeCreative } from '../../protocol/creative.ts';
import { PIR_ROUTES } from '../../protocol/pir.ts';
import { knownTopics } from '../../server/taxonomy/topics.ts';
import { blindtab } from '../support/cli.ts';
import { download, importAds, publishedCatalogs, testNetwork } from '../support/network.ts';
import { sharedData } from '../support/shared-data.ts';

/** Import drops invisible spaces, of which the real texts have a few. */
const tidy = (text) => text.replaceAll('\u200b', '').replace(/\s+/g, ' ').trim();

const FULL = Boolean(process.env.BLINDTAB_FULL);

/** These ads' creatives, by one PIR request for each place in a shard. */
async function retrieve(network, { hash, delivery: { params, groups } }, ads) {
  const [[pirServer]] = network.context.config.delivery.pirServers;
  const [seed, mask] = [fromHex(groups[0].seed), await download(network, groups[0].mask)];
  const creatives = new Map();
  await forEachInPool(
    groupBy(ads, (ad) => ad.creative.record.index),
    4,
    async ([index, run]) => {
      const choices = new Int32Array(core.pirShape(params).shards).fill(index);
      const { request, secret } = await core.pirRequest(params, fromHex(hash), choices);
      const reply = await fetch(pirServer + PIR_ROUTES.answers, { method: 'POST', body: request });
      const answer = new Uint8Array(await reply.arrayBuffer());
      const records = await core.pirDecode(params, secret, choices, seed, mask, answer);
      for (const { id, creative } of run) {
        creatives.set(
          id,
          decodeCreative(records[creative.record.shard].subarray(0, creative.length)),
        );
      }
    },
  );
  return creatives;
}

test('4,000 real ad texts go through publishing, PIR, ballots and the report', {
  timeout: 900_000,
}, async ({ skip }) => {
  const rows = parse(readFileSync(sharedData('ads/catalog-texts.csv', skip)), { columns: true });
  const network = await testNetwork();
  const taxonomy = await blindtab(
    ['taxonomy', 'import', sharedData('ads/topics-v2.tsv', skip), '--dir', network.dir],
    network,
  );
  expect(taxonomy.status, taxonomy.stderr).toBe(0);
  // Sensitive topics cannot be targeted, so those ads are for everyone.
  const allowed = new Set((await knownTopics(network.context.store)).map(({ id }) => id));
  const ids = await importAds(
    network,
    rows.map(({ ad_id, headline, description, final_url, topic_id }) => ({
      ad_id,
      headline,
      description,
      url: final_url,
      topics: allowed.has(topic_id) ? topic_id : '',
    })),
  );
  const [catalog] = await publishedCatalogs(network);
  expect(catalog.ads).toHaveLength(4000);

  // A person who ticks a topic gets an ad for it, by the real client.
  const views = new Map();
  const [topic] = catalog.ads.find(({ id }) => id === ids[rows[0].ad_id]).targeting.topics;
  const { tab, background } = await simulateDevice(network);
  insist(await background.sendNow());
  await tab.setTopic(topic, 'ticked');
  insist(await background.fetchNow());
  const card = await tab.place();
  expect(card.why).toContainEqual(expect.objectContaining({ kind: 'topic', origin: 'ticked' }));

  const sample = catalog.ads.filter(({ creative }) => FULL || creative.record.index % 16 === 0);
  const creatives = await retrieve(network, catalog, sample);
  const sampled = rows.filter(({ ad_id }) => creatives.has(ids[ad_id]));
  expect(sampled.length).toBeGreaterThanOrEqual(FULL ? 4000 : 200);
  expect(sampled.map(({ ad_id }) => creatives.get(ids[ad_id]))).toMatchObject(
    sampled.map(({ headline, description, final_url }) => ({
      headline: tidy(headline),
      description: tidy(description),
      url: final_url,
    })),
  );

  // A ballot holds 32 ads. The full run counts every ad; the short one, two ballots' worth.
  const ballots = [...groupBy(catalog.ads, ({ slot }) => slot % 125).values()];
  const sharedFiles = new Map();
  await forEachInPool(FULL ? ballots : ballots.slice(-2), 4, async (ads) => {
    for (const { id, slot } of ads) views.set(id, 1 + (slot % 3));
    const device = await simulateDevice(network, { creatives: false, sharedFiles });
    await device.background.enqueue(
      ads.flatMap(({ id }) => Array(views.get(id)).fill({ ad: id, kind: 'view' })),
    );
    insist(await device.background.sendNow());
  });
  await network.settle();
  const reported = (await network.totals()).filter((row) => row.views !== 0);
  expect(new Map(reported.map((row) => [row.ad, row.views]))).toEqual(views);
});
