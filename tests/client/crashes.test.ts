import { expect, it } from 'vitest';
import * as core from '#core/node.js';
import { toHex } from '../../protocol/bytes.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { decodeUpload } from '../../protocol/upload.ts';
import { copyingStorage, deviceOn } from './device.ts';
import { ad, idOf, MockNetwork } from './mock-network.ts';

class Crash extends Error {}

/**
 * Dies as write number `fatal` is about to commit, and stays dead. To die just after a commit is
 * to die at the next write, since every request is logged before it leaves.
 */
function dyingStorage(inner, fatal) {
  let writes = 0;
  return {
    read: (body) => (writes > fatal ? Promise.reject(new Crash()) : inner.read(body)),
    write: (body) =>
      inner.write(async (writer) => {
        let wrote = writes > fatal;
        const noting = (change) => (key, value) => {
          wrote = true;
          change(key, value);
        };
        const result = await body({
          ...writer,
          put: noting(writer.put),
          delete: noting(writer.delete),
        });
        if (wrote && writes++ >= fatal) throw new Crash();
        return result;
      }),
  };
}

/** Runs `life` once for each of its writes, with a crash there, and then `check` after a restart. */
async function crashAtEachWrite(networkOptions, prepare, life, check) {
  const network = await MockNetwork.start(networkOptions);
  const start = network.time;
  for (let fatal = 0; ; fatal++) {
    Object.assign(network, { time: start, requests: [], ballots: [] });
    const device = deviceOn(network);
    await device.tab.setConsent('yes');
    await prepare(device);
    try {
      await life(deviceOn(network, { storage: dyingStorage(device.options.storage, fatal) }));
      return fatal;
    } catch (error) {
      if (!(error instanceof Crash)) throw error;
    }
    await check(device);
  }
}

const distinct = (items) => new Set(items.map(toHex)).size;

it('loses no event, counts none twice and reuses no pad, whichever write a crash stops', async () => {
  const events = ['view', 'view', 'view', 'view', 'click'].map((kind) => ({ ad: idOf(1), kind }));
  const crashes = await crashAtEachWrite(
    { days: 2, rules: { ads: 1, layout: 'lean' } },
    ({ background }) => background.enqueue(events),
    async ({ background }) => {
      await background.tick();
      await background.sendNow();
    },
    async ({ network, background }) => {
      await background.sendNow();
      network.time += DAY_MS;
      await background.sendNow();
      expect(await network.totals()).toEqual({ 0: { views: 4, clicks: 1 } });
      // One pad gives one K, so two bodies with two Ks never shared a pad.
      const bodies = network.sent(ROUTES.ballots).map(({ body }) => body);
      expect(distinct(bodies)).toBe(2);
      expect(distinct(network.ballots.map(({ tag }) => tag.subarray(0, 32)))).toBe(2);
    },
  );
  expect(crashes).toBeGreaterThan(25);
});

it('sends one PIR request a day and keeps its answer, whichever write a crash stops', async () => {
  const { requestBytes } = core.pirShape({ shardSize: 128, symbols: 128, blocks: 1 });
  const crashes = await crashAtEachWrite(
    { mode: 'pir', days: 1, ads: [ad(1), ad(2)] },
    ({ background }) => background.tick(),
    ({ background }) => background.fetchNow(),
    async ({ network, tab, background, keys }) => {
      await background.fetchNow();
      const bodies = network.sent(ROUTES.creatives).map(({ body }) => body);
      expect(distinct(bodies.map(core.sha256))).toBe(1);
      expect(decodeUpload(bodies[0]).payload).toHaveLength(requestBytes);
      expect((await tab.activity()).network.cachedAds).toBe(2);
      expect(await keys()).not.toContain('query');
    },
  );
  expect(crashes).toBeGreaterThan(8);
});

it('counts a click and its view together or not at all', async () => {
  const network = await MockNetwork.start();
  const storage = copyingStorage();
  const { tab, background } = deviceOn(network, { storage });
  await tab.setConsent('yes');
  await background.fetchNow();
  const { placement } = await tab.place();

  const dying = deviceOn(network, { storage: dyingStorage(storage, 0) });
  await expect(dying.tab.click(placement)).rejects.toThrow(Crash);
  expect((await tab.activity()).waiting).toEqual([]);
  await tab.click(placement);
  expect((await tab.activity()).waiting.map(({ kind }) => kind)).toEqual(['click', 'view']);
});
