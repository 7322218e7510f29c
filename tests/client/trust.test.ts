import { describe, expect, it } from 'vitest';
import * as core from '#core/node.js';
import { chooseEdition } from '../../client/background/edition.ts';
import { MAX_PACKS_BYTES } from '../../protocol/catalog.ts';
import { MANIFEST } from '../../protocol/manifest.ts';
import { encodeJson } from '../../protocol/parse.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { DAY_MS, HOUR_MS } from '../../protocol/time.ts';
import { deviceOn, readyDevice, seeded } from './device.ts';
import { ad, FIRST_DAY, idOf, MockNetwork, PIR } from './mock-network.ts';

/** Why a new device will not send a ballot to this network. It must have posted nothing. */
async function objection(network, floors = {}) {
  const pins = { ...network.pins, floors: { ...network.pins.floors, ...floors } };
  const { tab, background } = deviceOn(network, { pins });
  await tab.setConsent('yes');
  const { fault } = await background.sendNow();
  expect(network.requests.filter(({ init }) => init.method === 'POST')).toEqual([]);
  expect(await tab.status()).toEqual({ consent: 'yes', ads: 'starting' });
  return `${fault.code}: ${fault.message}`;
}

async function syncFault({ tab, background }) {
  await background.fetchNow();
  return (await tab.activity()).fault?.message;
}

describe('a manifest is refused', () => {
  it.each([
    [{ minBatch: 3 }, /bad_manifest.*minBatch is 2.*at least 3/],
    [{ viewSigma: 32 }, /bad_manifest.*viewSigma is 0/],
    [{ flagSigma: 8 }, /bad_manifest.*flagSigma is 0/],
  ])('below the floor %o', async (floors, message) => {
    expect(await objection(await MockNetwork.start(), floors)).toMatch(message);
  });

  it('without the signature of one trustee, who is named', async () => {
    const network = await MockNetwork.start();
    const [ash, birch] = network.trustees;
    await network.openEpoch({ signers: [ash, { ...birch, secret: core.newSigningKey() }] });
    expect(await objection(network)).toMatch(/bad_signature.*Birch/);
  });

  it('with a trustee that the build does not pin', async () => {
    const network = await MockNetwork.start();
    const trustees = [network.pins.trustees[0], { name: 'Rogue', key: 'ab'.repeat(32) }];
    await network.openEpoch({ trustees });
    expect(await objection(network)).toMatch(/other trustees/);
  });

  it('that lists only some of the trustees who signed it', async () => {
    const network = await MockNetwork.start();
    const { rules } = network.epoch;
    const fewer = { trustees: network.pins.trustees.slice(1), rules: { ...rules, trustees: 1 } };
    const signed = network.signedBy(network.trustees, MANIFEST, {
      ...network.epoch.manifest,
      ...fewer,
    });
    network.epoch.file = network.put(encodeJson(signed));
    expect(await objection(network)).toMatch(/other trustees/);
  });

  it.each([-20, 1])('for a period that starts %i days from today', async (days) => {
    const network = await MockNetwork.start({ firstDay: FIRST_DAY + days });
    expect(await objection(network)).toMatch(/check this device's clock/);
  });

  it('with other keys than it names', async () => {
    const network = await MockNetwork.start();
    const { keys } = network.epoch.manifest;
    network.files.set(keys, network.files.get(keys).toReversed());
    expect(await objection(network)).toMatch(/keys file does not have the hash/);
  });

  it('when it overlaps the period held, or is an older one on a clock set back', async () => {
    const device = await readyDevice({ days: 1 });
    const { network } = device;
    const older = network.epoch;
    network.time += DAY_MS;
    await network.openEpoch();
    await network.publish();
    expect(await syncFault(device)).toBeUndefined();
    await network.openEpoch();
    expect(await syncFault(device)).toMatch(/does not follow/);
    Object.assign(network, { epoch: older, time: network.time - DAY_MS });
    expect(await syncFault(device)).toMatch(/does not follow/);
  });

  it('once an update has raised the floors above the one held', async () => {
    const { network, options } = await readyDevice();
    const pins = { ...network.pins, floors: { minBatch: 2, viewSigma: 32, flagSigma: 8 } };
    const { background } = deviceOn(network, { ...options, pins });
    expect((await background.sendNow()).fault.code).toBe('bad_manifest');
    expect(network.sent(ROUTES.ballots)).toEqual([]);
  });
});

describe('a catalog is refused', () => {
  const pir = (params, groups) => ({ mode: 'pir', params, groups });
  const group = { seed: '00'.repeat(32), mask: '00'.repeat(32) };
  const listed = (number, slot) => ({ ...ad(number), bytes: undefined, slot, creative: null });
  const stored = (shard, index, length) => {
    const creative = { sha256: group.mask, length, pack: 0, offset: 0, record: { shard, index } };
    return { delivery: pir(PIR, [group]), ads: [{ ...listed(1, 0), creative }] };
  };

  it.each([
    ['signed by another key', { signer: core.newSigningKey() }, /bad_signature/],
    ['of another manifest', { manifest: '00'.repeat(32) }, /another manifest/],
    ['of a newer version', { version: 2 }, /unknown_version/],
    ['that has expired', { lastDay: FIRST_DAY - 1 }, /expired on 2030-01-06/],
    ['with a shared slot', { ads: [listed(1, 0), listed(2, 0)] }, /one slot/],
    ['with a slot past the last', { ads: [listed(1, 8)] }, /out of range/],
    ['with a creative outside its pack', { packs: [] }, /outside its pack/],
    [
      'with shards too large to decode',
      { delivery: pir({ ...PIR, shardSize: 8192 }, [group]) },
      /bad_pir_params/,
    ],
    ['with a mask too many', { delivery: pir(PIR, [group, group]) }, /needs 1 PIR groups/],
    ['with a record past the last shard', stored(32, 0, 368), /outside the PIR database/],
    ['with a record past the end of its shard', stored(0, 128, 368), /outside the PIR database/],
    ['with a creative longer than a record', stored(0, 0, 369), /outside the PIR database/],
  ])('%s', async (_, changes, message) => {
    const network = await MockNetwork.start();
    await network.publish(changes);
    expect(await objection(network)).toMatch(message);
  });

  it('in the place of another edition', async () => {
    const network = await MockNetwork.start();
    network.heads = new Map([[1, network.heads.get(0)]]);
    expect(await objection(network)).toMatch(/another edition/);
  });

  it('with a bundle too large to keep', async () => {
    const device = await readyDevice();
    await device.network.publish({ packs: [{ file: group.mask, length: MAX_PACKS_BYTES + 1 }] });
    expect(await syncFault(device)).toMatch(/bundle is over/);
  });

  it('again and again without filling the store', async () => {
    const { network, background, keys } = await readyDevice();
    const before = await keys();
    for (let i = 0; i < 3; i++) {
      await network.publish({ signer: core.newSigningKey() });
      await background.fetchNow();
    }
    expect(await keys()).toHaveLength(before.length + 1);
  });

  it('when its bytes have changed', async () => {
    const network = await MockNetwork.start();
    const { file } = network.heads.get(0);
    network.files.set(file, Buffer.from(`${Buffer.from(network.files.get(file))} `));
    expect(await objection(network)).toMatch(/catalog file does not have the hash/);
  });
});

describe('the catalog chain', () => {
  it('is followed over catalogs that the device missed', async () => {
    const device = await readyDevice();
    for (let i = 0; i < 3; i++) await device.network.publish();
    await device.background.fetchNow();
    expect((await device.tab.activity()).network).toMatchObject({
      serial: 4,
      catalog: device.network.heads.get(0).file,
      chainBrokenAt: null,
    });
  });

  it.each([34, 2])('shows no break over a gap of %i that cannot be followed', async (gap) => {
    const { network, background, tab } = await readyDevice();
    for (let i = 1; i < gap; i++) await network.publish();
    const missed = network.heads.get(0).file;
    await network.publish();
    network.files.delete(missed);
    await background.fetchNow();
    expect((await tab.activity()).network).toMatchObject({ serial: 1 + gap, chainBrokenAt: null });
  });

  it('shows a break where a link has the wrong serial', async () => {
    const { network, background, tab } = await readyDevice();
    for (const serial of [9, 3]) await network.publish({ serial });
    await background.fetchNow();
    expect((await tab.activity()).network.chainBrokenAt).toBe(network.time);
  });

  /** A device at serial 3, and a server whose chain has gone back to serial 1. */
  async function restored() {
    const device = await readyDevice();
    const { network } = device;
    const first = network.heads.get(0);
    network.time += HOUR_MS;
    await network.publish();
    const [second, third] = [network.heads.get(0), await network.publish()];
    await device.background.fetchNow();
    network.heads.set(0, first);
    network.time += HOUR_MS;
    return { ...device, second, third };
  }

  it('cannot go back, even to a catalog of the same moment', async () => {
    const device = await restored();
    expect(await syncFault(device)).toMatch(/is older/);
    device.network.heads.set(0, device.second);
    expect(await syncFault(device)).toMatch(/is older/);
    expect((await device.tab.activity()).network).toMatchObject({ serial: 3, chainBrokenAt: null });
  });

  it.each([2, 3, 5])('may fork to a later catalog of serial %i, which shows', async (serial) => {
    const device = await restored();
    const { network, tab } = device;
    const chainBrokenAt = network.time;
    network.ads = [ad(2)];
    while (network.heads.get(0).serial < serial) await network.publish();
    expect(await syncFault(device)).toBeUndefined();
    expect((await tab.place()).headline).toBe('Ad 2');

    network.time += HOUR_MS;
    await network.publish();
    await device.background.fetchNow();
    expect((await tab.activity()).network).toMatchObject({ serial: serial + 1, chainBrokenAt });
  });

  it('cannot return to the branch that a fork left, though its serial is higher', async () => {
    const device = await restored();
    await device.network.publish();
    expect(await syncFault(device)).toBeUndefined();
    device.network.heads.set(0, device.third);
    expect(await syncFault(device)).toMatch(/is older/);
  });

  it("is not stopped by a server's clock that was once ahead", async () => {
    const device = await readyDevice();
    const { network } = device;
    const first = network.heads.get(0);
    await network.publish({ published: network.time + 100 * DAY_MS });
    await device.background.fetchNow();
    network.heads.set(0, first);
    network.time += HOUR_MS;
    await network.publish();
    expect(await syncFault(device)).toBeUndefined();
    expect((await device.tab.activity()).network.catalog).toBe(network.heads.get(0).file);
  });
});

describe('confirmation', () => {
  it('keeps ads going for five days on an unchanged catalog', async () => {
    const { network, tab, runFor } = await readyDevice();
    await runFor(5);
    expect((await tab.place()).headline).toBe('Ad 1');
    expect(
      network.requests.filter(({ path }) => path.endsWith(network.heads.get(0).file)),
    ).toHaveLength(1);
  });

  it('stops paid ads after three days without the server, until it is back', async () => {
    const { network, tab, runFor } = await readyDevice({ ads: [ad(1), ad(2, { house: true })] });
    network.intercept = () => Promise.reject(new TypeError('offline'));
    await runFor(1.9);
    expect((await tab.place()).headline).toBe('Ad 1');
    await runFor(1.1);
    expect((await tab.status()).ads).toBe('stale');
    expect((await tab.place()).headline).toBe('Ad 2');
    network.intercept = null;
    await runFor(0.2);
    expect((await tab.place()).headline).toBe('Ad 1');
  });
});

describe('a reply', () => {
  it('is cut off at its size limit', async () => {
    const network = await MockNetwork.start();
    let served = 0;
    const pull = (stream) => stream.enqueue(new Uint8Array(2 ** 16).fill(++served));
    network.intercept = () => new Response(new ReadableStream({ pull }));
    expect(await objection(network)).toMatch(/bad_reply.*over its limit/);
    expect(served).toBeLessThan(12);
  });

  it.each([
    ["a proxy's error page", () => new Response('<h1>502</h1>', { status: 502 }), /unreachable/],
    ["a hotel's login page", () => new Response('<h1>Log in</h1>'), /bad_reply.*not JSON/],
    ['an opaque one', () => ({ type: 'opaque' }), /lacks permission/],
    ['from another address', () => ({ redirected: true }), /server redirected/],
  ])('that is %s gives a clear fault', async (_, reply, message) => {
    const network = await MockNetwork.start();
    network.intercept = reply;
    expect(await objection(network)).toMatch(message);
  });
});

describe('editions', () => {
  const edition = (number, countries = []) => ({
    edition: number,
    catalog: '',
    countries,
    languages: [],
  });
  const market = { country: 'DE', languages: ['de'] };

  it("are drawn evenly from the market's, and a new one gets its share", () => {
    const random = seeded(424242);
    const before = [edition(0, ['DE']), edition(1), edition(2, ['FR'])];
    const counts = [0, 0, 0, 0];
    for (let device = 0; device < 3000; device++) {
      let seat = chooseEdition(random, before, market, null, false);
      const { edition: drawn } = seat;
      seat = chooseEdition(random, [...before, edition(3)], market, seat, false);
      expect(seat.edition).toBe(drawn);
      counts[chooseEdition(random, [...before, edition(3)], market, seat, true).edition]++;
    }
    expect(counts.map((count) => Math.round(count / 200))).toEqual([5, 5, 0, 5]);
  });

  it('change only after a ballot has carried the waiting events', async () => {
    const { network, tab, background } = await readyDevice({}, { random: () => 0.9 });
    await background.enqueue([{ ad: idOf(1), kind: 'view' }]);
    network.ads = [ad(2)];
    await network.publish({ edition: 1 });
    const { ballot } = await background.sendNow();
    expect(ballot).toMatchObject({ bucket: { edition: 0 }, lines: [{ ad: idOf(1) }] });
    expect((await tab.place()).headline).toBe('Ad 2');
  });
});

it('starts afresh with a new network, and keeps what the person chose', async () => {
  const { options, tab } = await readyDevice();
  await tab.setTopic('pets', 'ticked');
  const network = await MockNetwork.start({ ads: [ad(2, { targeting: { topics: ['pets'] } })] });
  const { background } = deviceOn(network, { storage: options.storage });
  expect((await background.sendNow()).state).toBe('done');
  expect((await tab.place()).headline).toBe('Ad 2');
});
