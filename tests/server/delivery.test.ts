import { describe, expect, it } from 'vitest';
import { freePort } from '../../demo/processes.ts';
import { concat } from '../../protocol/bytes.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { encodeUpload } from '../../protocol/upload.ts';
import { insertCatalog } from '../../server/store/catalogs.ts';
import { ad, ONE_GROUP, pirServer, standIn, TWO_GROUPS } from '../pir-server/stand-in.ts';
import { testEpoch, times } from '../support/ballots.ts';
import { ENGINES, FIRST_DAY, testContext } from '../support/context.ts';
import { countOf, openDoor } from '../support/door.ts';

const ADS = [ad(0, 3, 'first'), ad(31, 9, 'last')];

/** The gateway in front of real PIR servers. `sets` gives the number of parts in each replica set. */
async function gateway(sets, engine) {
  const origin = await standIn();
  const pirServers = await times(sets.length, (set) =>
    times(sets[set], async (i) => {
      return (await pirServer(origin, { part: { part: i + 1, of: sets[set] } })).url;
    }),
  );
  const { context, clock } = await testContext({ delivery: { mode: 'pir', pirServers } }, engine);
  const epoch = await testEpoch(context, { days: 4 });
  const door = await openDoor(context);
  let serial = 0;
  return {
    origin,
    clock,
    epoch,
    sets: context.config.delivery.pirServers,
    async publish(params, ads) {
      const catalog = await origin.publish(params, ads);
      await insertCatalog(context.store, {
        ...{ edition: 0, serial: ++serial, manifest: epoch.id, file: catalog.hash },
        ...{ published: 0, content: '', held: false, market: { countries: [], languages: [] } },
        delivery: { mode: 'pir', params, groups: [] },
      });
      return catalog;
    },
    send: (token, payload) =>
      door.post(
        ROUTES.creatives,
        encodeUpload({ manifest: epoch.id, day: FIRST_DAY, token, payload }),
      ),
  };
}

describe.each(ENGINES)('fetch tokens on %s', (engine) => {
  it('are answered three times, whatever was refused before', async () => {
    const { origin, epoch, publish, send } = await gateway([1], engine);
    const stale = await (await publish(TWO_GROUPS, ADS)).ask();
    const { request, read } = await (await publish(ONE_GROUP, ADS)).ask(...ADS);
    const { fetch: token, ballot } = await epoch.tokens();

    origin.down = true;
    expect(await send(token, request)).toMatchObject({ code: 'not_ready', retryAfter: 2 });
    origin.down = false;
    const cases = [
      ['stale_catalog', stale.request],
      ['bad_length', request.subarray(0, 10)],
      ['bad_length', request.subarray(0, -1)],
      ['bad_length', concat([request, Uint8Array.of(0)])],
      ['bad_length', concat([request, new Uint8Array(2 ** 20)])],
      ['unknown_version', Uint8Array.from(request).fill(9, 0, 1)],
      ['bad_encoding', Uint8Array.from(request).fill(0xff, 33, 99)],
    ];
    for (const [code, payload] of cases) expect((await send(token, payload)).code).toBe(code);
    expect((await send(ballot, request)).code).toBe('bad_token');

    const replies = [];
    for (const count of [2, 2, 1])
      replies.push(...(await times(count, () => send(token, request))));
    expect(countOf(replies.map(({ code }) => code))).toEqual({ ok: 3, token_spent: 2 });
    expect(await read(replies.find(({ code }) => code === 'ok').bytes)).toEqual(['first', 'last']);
  });
});

describe('the PIR gateway', () => {
  it('joins the parts of a split database, and follows a swap while serving', async () => {
    const { epoch, publish, send } = await gateway([2]);
    const fetchTexts = async ({ request, read }) => {
      const { code, bytes } = await send((await epoch.tokens()).fetch, request);
      return code === 'ok' ? (await read(bytes)).join() : code;
    };
    const before = await (await publish(TWO_GROUPS, ADS)).ask(...ADS);
    expect(await fetchTexts(before)).toBe('first,last');

    const during = times(4, () => fetchTexts(before));
    const changed = [ADS[0], ad(31, 9, 'newer')];
    const after = await (await publish(TWO_GROUPS, changed)).ask(...changed);
    expect(await fetchTexts(after)).toBe('first,newer');
    expect(await fetchTexts(before)).toBe('stale_catalog');
    for (const result of await during) {
      expect(['first,last', 'stale_catalog', 'not_ready']).toContain(result);
    }
  });

  it('passes over a replica set that is down or lacks a part', async () => {
    const { epoch, sets, publish, send } = await gateway([2]);
    const { request, read } = await (await publish(TWO_GROUPS, ADS)).ask(...ADS);
    sets.unshift([`http://127.0.0.1:${await freePort()}`], sets[0].slice(1));
    const { fetch: token } = await epoch.tokens();
    // Each request starts at another set. A token may have only two uploads at once.
    for (const _ of sets) {
      const { bytes } = await send(token, request);
      expect(await read(bytes)).toEqual(['first', 'last']);
    }
  });

  it("takes yesterday's token and no older one", async () => {
    const { clock, epoch, publish, send } = await gateway([1]);
    const { request } = await (await publish(ONE_GROUP, ADS)).ask();
    const { fetch: token } = await epoch.tokens();
    const codes = [];
    for (const days of [1, 1, 2]) {
      clock.time += days * DAY_MS;
      codes.push((await send(token, request)).code);
    }
    expect(codes).toEqual(['ok', 'bad_token', 'stale_catalog']);
  });
});
