import { describe, expect, it } from 'vitest';
import * as core from '#core/node.js';
import { concat, toHex } from '../../protocol/bytes.ts';
import { filePath, ROUTES } from '../../protocol/routes.ts';
import { DAY_MS, dayOf } from '../../protocol/time.ts';
import { decodeUpload, UPLOAD_HEADER_BYTES } from '../../protocol/upload.ts';
import { deviceOn, NO_PACE, readyDevice } from './device.ts';
import { ad, FIRST_DAY, idOf, MockNetwork, PIR } from './mock-network.ts';

/** 34 ads, so that shard 0 holds ads 0 and 32, and shard 1 ads 1 and 33. Only ad 32 is on travel. */
const ADS = Array.from({ length: 34 }, (_, number) =>
  ad(number, { targeting: { topics: [number === 32 ? 'travel' : 'pets'] } }),
);

async function traveller(options = {}) {
  const network = await MockNetwork.start({
    ads: ADS,
    mode: 'pir',
    rules: { ads: 34, layout: 'lean' },
  });
  const device = deviceOn(network, { pace: NO_PACE, ...options });
  await device.tab.setConsent('yes');
  await device.tab.setTopic('travel', 'ticked');
  return device;
}

describe('the daily PIR request', () => {
  it('brings the best ad of each shard, then those not yet held', async () => {
    const { network, tab, background } = await traveller();
    await background.fetchNow();
    expect((await tab.place()).headline).toBe('Ad 32');
    expect((await tab.activity()).network.cachedAds).toBe(32);
    expect((await background.fetchNow()).state).toBe('already');
    network.time += DAY_MS;
    await background.fetchNow();
    expect((await tab.activity()).network.cachedAds).toBe(34);
  });

  it('has one size and goes once a day, even with a full cache', async () => {
    const { network, tab, runFor } = await traveller();
    await runFor(3.75);
    const { requestBytes, answerBytes } = core.pirShape(PIR);
    const fetches = (await tab.activity()).requests.filter(
      ({ purpose }) => purpose === 'creatives',
    );
    expect(
      fetches.map(({ at, sent, received }) => [dayOf(at) - FIRST_DAY, sent, received]),
    ).toEqual([3, 2, 1, 0].map((day) => [day, UPLOAD_HEADER_BYTES + requestBytes, answerBytes]));
    expect(network.sent(filePath(network.heads.get(0).packs[0].file))).toEqual([]);
  });

  it('is sent again as the same bytes after a lost, short or long answer', async () => {
    const { network, tab, background } = await traveller();
    const faults = [
      () => Promise.reject(new TypeError('connection reset')),
      (bytes) => new Response(bytes.subarray(1)),
      (bytes) => new Response(concat([bytes, Uint8Array.of(0)])),
    ];
    for (const fault of faults) {
      network.intercept = async ({ path }, answer) =>
        path === ROUTES.creatives
          ? fault(new Uint8Array(await (await answer()).arrayBuffer()))
          : answer();
      expect((await background.fetchNow()).state).toBe('failed');
    }
    network.intercept = null;
    await background.fetchNow();
    const hashes = network.sent(ROUTES.creatives).map(({ body }) => toHex(core.sha256(body)));
    expect(hashes).toEqual(Array(4).fill(hashes[0]));
    expect((await tab.place()).headline).toBe('Ad 32');
  });

  it('gets a new secret, with the same token, when its catalog was stale', async () => {
    const { network, background } = await traveller();
    network.intercept = async ({ path }, answer) => {
      if (path === ROUTES.creatives && network.sent(path).length === 1) await network.publish();
      return answer();
    };
    expect((await background.fetchNow()).state).toBe('done');
    const [stale, fresh] = network.sent(ROUTES.creatives).map(({ body }) => decodeUpload(body));
    expect(fresh.token).toEqual(stale.token);
    expect(fresh.payload.subarray(33, 97)).not.toEqual(stale.payload.subarray(33, 97));
  });

  it('is not made with a changed mask', async () => {
    const { network, background } = await traveller();
    const [{ mask }] = network.heads.get(0).delivery.groups;
    network.files.set(mask, Uint8Array.from(network.files.get(mask)).fill(1, 0, 8));
    expect((await background.fetchNow()).fault.message).toMatch(/mask file does not have the hash/);
    expect(network.sent(ROUTES.creatives)).toEqual([]);
  });
});

describe('a server that spoils a record', () => {
  const forged = ad(99, { text: { headline: 'Forge' } }).bytes;

  /** Three days on which the person opens tabs and clicks nothing. */
  async function watch({ spoilt, garbled = false }) {
    const { network, options, runFor } = await traveller();
    // Tabs have randomness of their own, as they do in a browser.
    const { tab, look } = deviceOn(network, { ...options, random: Math.random });
    await network.spoil(spoilt, forged);
    network.intercept = async ({ path }, answer) => {
      if (!garbled || path !== ROUTES.creatives) return answer();
      return new Response(new Uint8Array(await (await answer()).arrayBuffer()).fill(0x55));
    };
    const shown = new Set();
    for (let day = 0; day < 3; day++) {
      await runFor(1);
      shown.add((await look())?.headline);
    }
    const { requests, failedCreatives } = await tab.activity();
    // Each run has keys of its own, so its files have other hashes.
    const trace = requests.map(({ url, ...rest }) => ({ ...rest, url: url.replace(/\w{64}/, '') }));
    return { trace, shown: [...shown], failed: failedCreatives.map((item) => item.ad) };
  }

  it('sees the same requests, sizes and times whichever record it was', async () => {
    const chosen = await watch({ spoilt: 32 });
    const other = await watch({ spoilt: 33 });
    const all = await watch({ spoilt: 33, garbled: true });
    expect(chosen).toMatchObject({ shown: [undefined], failed: [idOf(32)] });
    expect(other).toMatchObject({ shown: ['Ad 32'], failed: [idOf(33)] });
    expect(all.failed).toHaveLength(34);
    expect(chosen.trace.filter(({ purpose }) => purpose === 'creatives').length).toBeGreaterThan(2);
    expect(other.trace).toEqual(chosen.trace);
    expect(all.trace).toEqual(chosen.trace);
  });

  it('fails the record by changing one symbol of its padding', async () => {
    const { network, tab, background } = await traveller();
    await network.spoil(32, concat([ADS[32].bytes, Uint8Array.of(0, 0, 0, 0, 1)]));
    await background.fetchNow();
    expect(await tab.place()).toBeNull();
    expect((await tab.activity()).failedCreatives).toMatchObject([{ ad: idOf(32) }]);
  });
});

describe('a bundle', () => {
  it('is downloaded whole, once, and leaves with its ads', async () => {
    const { network, tab, background, keys } = await readyDevice({ ads: [ad(1), ad(2)] });
    expect((await tab.activity()).network.cachedAds).toBe(2);
    network.ads[0].ended = true;
    await network.publish();
    await background.fetchNow();
    expect((await tab.place()).headline).toBe('Ad 2');
    expect((await keys()).filter((key) => key.startsWith('creative/'))).toHaveLength(1);
    expect(
      (await tab.activity()).requests.filter(({ purpose }) => purpose === 'pack'),
    ).toHaveLength(1);
    expect(network.sent(ROUTES.creatives)).toEqual([]);
  });

  it('never shows a creative that links to a script', async () => {
    const ads = [ad(1, { text: { url: 'javascript:alert(1)' } })];
    const { tab } = await readyDevice({ ads });
    expect(await tab.place()).toBeNull();
    expect((await tab.activity()).failedCreatives).toMatchObject([{ ad: idOf(1) }]);
  });
});
