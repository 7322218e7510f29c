import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import * as core from '#core/node.js';
import * as wasm from '#core/wasm.js';
import { decodeBucket } from '../../protocol/bucket.ts';
import { toHex } from '../../protocol/bytes.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { peekDocument, signDocument } from '../../protocol/signed.ts';
import { DAY_MS, dayOf, HOUR_MS } from '../../protocol/time.ts';
import { RECEIPT, UPLOAD_HEADER_BYTES } from '../../protocol/upload.ts';
import { deviceOn, NO_PACE, readyDevice, seeded } from './device.ts';
import { ad, FIRST_DAY, idOf, MockNetwork, problem } from './mock-network.ts';

wasm.initSync({ module: readFileSync(new URL('../../dist/core/wasm_bg.wasm', import.meta.url)) });

const views = (number, count) => Array(count).fill({ ad: idOf(number), kind: 'view' });
const lose = (path) => async (request, answer) => {
  const response = await answer();
  if (request.path === path) throw new TypeError('connection reset');
  return response;
};

describe('a day on a device', () => {
  it.each([
    ['the addon', core],
    ['WASM', wasm],
  ])('reaches all eight counters with %s', async (_, build) => {
    const ads = [
      ad(1, { targeting: { topics: ['travel'] }, conversionUrl: 'https://brand1.example/thanks*' }),
      ad(2, { targeting: { keywords: ['trail shoes'] } }),
    ];
    const { network, tab, browsing, background, look } = await readyDevice(
      { ads, mode: 'pir' },
      { pace: NO_PACE, core: build },
    );
    await tab.setTopic('travel/rail', 'ticked');
    await look();
    await tab.click((await look()).placement);
    await browsing.visited([{ url: 'https://www.brand1.example/thanks?order=5' }]);
    await tab.setTopic('travel/rail', 'none');
    await tab.updateSettings({ learnFromSearches: true });
    await browsing.searched('Shoes for a trail');
    await look();

    const { state, ballot } = await background.sendNow();
    expect([state, ballot.state]).toEqual(['done', 'accepted']);
    expect(await network.totals()).toEqual({
      0: {
        views: 2,
        firstViews: 1,
        byInterest: 1,
        clicks: 1,
        firstClicks: 1,
        conversions: 1,
        firstConversions: 1,
      },
      1: { views: 1, firstViews: 1, bySearch: 1 },
    });
    expect(ballot.lines.map(({ headline }) => headline)).toEqual(['Ad 1', 'Ad 2']);
    expect(toHex(network.sent(ROUTES.ballots)[0].body).startsWith(ballot.excerpt)).toBe(true);
    expect(await background.queueIsEmpty()).toBe(true);
    expect((await background.sendNow()).state).toBe('already');
  });

  it('sends one ballot of one size each day, at the same times whatever happened', async () => {
    const traces = [];
    for (const busy of [false, true]) {
      const device = deviceOn(await MockNetwork.start());
      await device.tab.setConsent('yes');
      if (busy) await device.background.enqueue(views(1, 7));
      await device.runFor(3.75);
      traces.push(device.network.sent(ROUTES.ballots).map(({ at, body }) => [at, body.length]));
    }
    expect(traces[1]).toEqual(traces[0]);
    expect(traces[0].map(([at]) => dayOf(at) - FIRST_DAY)).toEqual([0, 1, 2, 3]);
    expect(new Set(traces[0].map(([at]) => at % DAY_MS)).size).toBe(4);
    expect(new Set(traces[0].map(([, size]) => size)).size).toBe(1);
  });

  it('names the device only to get tokens, minutes apart from any upload', async () => {
    const { network, tab, runFor } = deviceOn(await MockNetwork.start({ mode: 'pir', days: 1 }));
    await tab.setConsent('yes');
    await runFor(0.75);
    await network.openEpoch();
    await network.publish();
    await runFor(1);

    const [key] = network.devices;
    const named = network.requests.filter(
      ({ body }) => Buffer.from(body).includes(key) || toHex(body).includes(key),
    );
    expect(named.map(({ path }) => path)).toEqual([ROUTES.devices, ROUTES.tokens, ROUTES.tokens]);
    const uploads = [...network.sent(ROUTES.ballots), ...network.sent(ROUTES.creatives)];
    expect(uploads).toHaveLength(4);
    for (const { at } of uploads) {
      for (const request of named)
        expect(Math.abs(at - request.at)).toBeGreaterThanOrEqual(120_000);
    }
    for (const { init } of network.requests) {
      expect(init).toMatchObject({
        mode: 'no-cors',
        credentials: 'omit',
        referrerPolicy: 'no-referrer',
        cache: 'no-store',
      });
    }
    const logged = (await tab.activity()).requests.toReversed();
    expect(logged.map(({ url, sent }) => [new URL(url).pathname, sent])).toEqual(
      network.requests.map(({ path, body }) => [path, body.length]),
    );
  });

  it('states only a listed language and country, and none that is withheld', async () => {
    const bucketFor = async (languages, country) => {
      const { network, tab, background } = await readyDevice({}, { languages });
      await tab.updateSettings({ country });
      await background.sendNow();
      return decodeBucket(network.ballots[0].bucket, network.epoch.manifest.buckets);
    };
    expect(await bucketFor(['en-US'], 'auto')).toEqual({
      edition: 0,
      language: 'en',
      country: 'DE',
    });
    expect(await bucketFor(['eu', 'en'], 'withheld')).toEqual({
      edition: 0,
      language: null,
      country: null,
    });
    expect((await bucketFor(['en'], 'FR')).country).toBeNull();
  });
});

describe('events that do not fit', () => {
  it('wait for later ballots, across an epoch in which slots change', async () => {
    const { network, background } = await readyDevice({ ads: [ad(1), ad(2)], days: 1 });
    await background.enqueue(views(1, 5));
    await background.sendNow();
    expect(await network.totals()).toEqual({ 0: { views: 3 } });

    network.time += DAY_MS;
    network.ads.reverse();
    await network.openEpoch();
    await network.publish();
    await background.sendNow();
    expect(await network.totals()).toEqual({ 1: { views: 2 } });
  });

  it('are dropped and reported when their ad has no slot', async () => {
    const { network, tab, background } = await readyDevice();
    await background.enqueue([...views(9, 1), ...views(1, 1)]);
    await background.sendNow();
    expect(await network.totals()).toEqual({ 0: { views: 1 } });
    expect(await tab.activity()).toMatchObject({
      waiting: [],
      dropped: [{ ad: idOf(9), kind: 'view' }],
    });
  });

  it('wait when they happen while the ballot is being sealed', async () => {
    const sealBallot = async (...args) => {
      await device.look();
      return core.sealBallot(...args);
    };
    const device = await readyDevice({}, { core: { ...core, sealBallot } });
    await device.background.enqueue(views(1, 1));
    await device.background.sendNow();
    expect(await device.network.totals()).toEqual({ 0: { views: 1 } });
    expect((await device.tab.activity()).waiting).toMatchObject([{ headline: 'Ad 1' }]);
  });
});

describe('a failing server', () => {
  it('gets the same ballot again from a device that returns three days later', async () => {
    const { network, tab, background, runFor } = await readyDevice({ days: 2 });
    const first = network.epoch;
    await background.enqueue(views(1, 2));
    network.intercept = lose(ROUTES.ballots);
    expect(await background.sendNow()).toMatchObject({
      state: 'failed',
      ballot: { state: 'sending' },
    });

    network.intercept = null;
    network.time += 3 * DAY_MS;
    await network.openEpoch();
    await network.publish();
    await runFor(0.5);
    const [lost, resent] = network.sent(ROUTES.ballots);
    expect(toHex(resent.body)).toBe(toHex(lost.body));
    expect(await network.totals(first)).toEqual({ 0: { views: 2 } });
    expect(await network.totals()).toEqual({});
    expect((await tab.activity()).ballots.map(({ state }) => state)).toEqual([
      'accepted',
      'accepted',
    ]);
  });

  it('gets the same token request again after a lost reply', async () => {
    const { network, tab, background } = deviceOn(await MockNetwork.start());
    await tab.setConsent('yes');
    network.intercept = lose(ROUTES.tokens);
    expect((await background.sendNow()).fault.code).toBe('unreachable');
    network.intercept = null;
    network.time += 3 * DAY_MS;
    expect((await background.sendNow()).state).toBe('done');
    const [lost, resent] = network.sent(ROUTES.tokens);
    expect(resent.body).toEqual(lost.body);
  });

  it('enrols a device again after forgetting it', async () => {
    const { network, background } = await readyDevice({ days: 1 });
    network.devices.clear();
    network.time += DAY_MS;
    await network.openEpoch();
    await network.publish();
    expect((await background.sendNow()).state).toBe('done');
  });

  it('that wants an invitation is asked again as soon as the person enters one', async () => {
    const { network, tab, background } = deviceOn(await MockNetwork.start());
    network.intercept = ({ path, body }, answer) =>
      path === ROUTES.devices && !Buffer.from(body).includes('open-sesame')
        ? problem({ code: 'bad_invitation', message: 'a code is needed' })
        : answer();
    await tab.setConsent('yes');
    await background.tick();
    expect((await tab.activity()).fault.code).toBe('bad_invitation');
    await tab.updateSettings({ invitation: 'open-sesame' });
    await background.tick();
    expect([network.issued.size, (await tab.activity()).fault]).toEqual([1, null]);
  });

  it('cannot bring a spent token back with a late reply', async () => {
    const network = await MockNetwork.start();
    const { options, tab, background } = deviceOn(network);
    await tab.setConsent('yes');
    network.intercept = async ({ path }, answer) => {
      if (path !== ROUTES.tokens) return answer();
      network.intercept = null;
      await deviceOn(network, options).background.sendNow();
      return answer();
    };
    await background.sendNow();
    expect(network.sent(ROUTES.ballots)).toHaveLength(1);
  });

  it('cannot tag a device with tokens from another key', async () => {
    const { network, tab, background } = deviceOn(await MockNetwork.start());
    network.tokenKey = core.newTokenKey();
    await tab.setConsent('yes');
    expect((await background.sendNow()).fault.code).toBe('bad_proof');
    expect(network.sent(ROUTES.ballots)).toEqual([]);
  });

  it("never sees a refused ballot's events in another ballot", async () => {
    const { network, background } = await readyDevice();
    await background.enqueue(views(1, 2));
    network.intercept = ({ path }, answer) =>
      path === ROUTES.ballots ? problem({ code: 'bad_proof', message: 'no' }) : answer();
    expect((await background.sendNow()).ballot).toMatchObject({
      state: 'refused',
      fault: { code: 'bad_proof' },
    });
    network.intercept = null;
    network.time += DAY_MS;
    await background.sendNow();
    expect(await network.totals()).toEqual({});
  });

  it('is not believed with a forged receipt, or one for another ballot', async () => {
    const { network, background } = await readyDevice();
    const { ballot: earlier } = await background.sendNow();
    network.time += DAY_MS;
    const honest = network.operator;

    network.operator = core.newSigningKey();
    expect((await background.sendNow()).ballot).toMatchObject({ state: 'sending', receipt: null });
    network.operator = honest;
    network.intercept = ({ path }, answer) =>
      path === ROUTES.ballots ? new Response(earlier.receipt) : answer();
    expect((await background.sendNow()).fault.message).toMatch(/another ballot/);
    const zeros = '00'.repeat(32);
    const changes = [
      { upload: zeros },
      { key: zeros },
      { manifest: zeros },
      { day: 1 },
      { bucket: 1 },
    ];
    for (const change of changes) {
      network.intercept = async ({ path }, answer) => {
        if (path !== ROUTES.ballots) return answer();
        const receipt = peekDocument(RECEIPT, await (await answer()).json());
        return Response.json(signDocument(core, RECEIPT, { ...receipt, ...change }, honest));
      };
      expect((await background.sendNow()).fault?.message).toMatch(/another ballot/);
    }
    network.intercept = null;
    expect((await background.sendNow()).ballot.state).toBe('accepted');
  });

  it('is tried ever less often, and the ballot expires with its grace', async () => {
    const { network, tab, background, runFor } = await readyDevice(
      { days: 1 },
      { random: seeded(987654321) },
    );
    network.intercept = lose(ROUTES.ballots);
    await background.sendNow();
    network.intercept = () => Promise.reject(new TypeError('offline'));
    await runFor(9);
    const times = network.sent(ROUTES.ballots).map(({ at }) => at);
    expect(times.at(-1) - times.at(-2)).toBeGreaterThanOrEqual(2 * HOUR_MS);
    expect(dayOf(times.at(-1))).toBe(FIRST_DAY + 8);
    expect(await tab.activity()).toMatchObject({
      ballots: [{ state: 'expired' }],
      fault: { code: 'unreachable' },
    });
  });
});

describe('the pad', () => {
  it('is made while idle, so that sealing computes no slice', async () => {
    let slices = 0;
    const padSlice = (...args) => ++slices && core.padSlice(...args);
    const { network, background } = await readyDevice(
      { rules: { ads: 512 } },
      { core: { ...core, padSlice } },
    );
    await background.tick();
    const { padSlices, ballotBytes } = core.ballotShape(network.epoch.rules);
    expect(padSlices).toBeGreaterThan(1);
    expect(slices).toBe(padSlices);
    expect((await background.sendNow()).ballot.size).toBe(UPLOAD_HEADER_BYTES + ballotBytes);
    expect(slices).toBe(padSlices);
  });

  it('is made anew when it is damaged', async () => {
    const { network, background, get, put } = await readyDevice();
    await background.tick();
    await put('pad/0', (await get('pad/0')).fill(0, 40, 80));
    await background.enqueue(views(1, 1));
    await background.sendNow();
    expect(await network.totals()).toEqual({ 0: { views: 1 } });
  });

  it('is not made from stored keys that have changed', async () => {
    const { network, background, get, put } = await readyDevice();
    const name = `file/${network.epoch.manifest.keys}`;
    const keys = await get(name);
    await put(name, keys.copyWithin(0, 32));
    expect((await background.sendNow()).ballot.state).toBe('accepted');
  });

  it.each([
    ['used the same pad', true],
    ['has no receipt yet', false],
  ])("seals nothing while tomorrow's ballot overtakes it and %s", async (_, precompute) => {
    const { network, options } = await readyDevice({}, { precompute });
    if (!precompute) network.intercept = lose(ROUTES.ballots);
    const sealBallot = async (...args) => {
      network.time += DAY_MS;
      await deviceOn(network, options).background.sendNow();
      return core.sealBallot(...args);
    };
    const { background } = deviceOn(network, { ...options, core: { ...core, sealBallot } });
    expect((await background.sendNow()).fault?.code).toBe('conflict');
    expect(network.sent(ROUTES.ballots)).toHaveLength(1);
  });

  it('seals nothing while another background spends the token', async () => {
    const { network, options } = await readyDevice({}, { precompute: false });
    const sealBallot = (...args) =>
      deviceOn(network, options)
        .background.sendNow()
        .then(() => core.sealBallot(...args));
    await deviceOn(network, { ...options, core: { ...core, sealBallot } }).background.sendNow();
    expect(network.sent(ROUTES.ballots)).toHaveLength(1);
  });

  it('seals one ballot when two backgrounds race', async () => {
    const { network, options, background } = await readyDevice();
    await background.tick();
    await background.enqueue(views(1, 5));
    await Promise.all([background.sendNow(), deviceOn(network, options).background.sendNow()]);
    expect(new Set(network.sent(ROUTES.ballots).map(({ body }) => toHex(body))).size).toBe(1);
    expect((await deviceOn(network, options).tab.activity()).waiting).toHaveLength(2);
  });
});
