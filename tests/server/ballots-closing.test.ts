import { describe, expect, it } from 'vitest';
import { DAY_MS } from '../../protocol/time.ts';
import { closeBatches } from '../../server/ballots/closing.ts';
import { mergeLeast, mergeMost } from '../../server/ballots/merging.ts';
import { insertCatalog } from '../../server/store/catalogs.ts';
import { sealBatches } from '../../server/store/open-batches.ts';
import { allBatches, testEpoch, times } from '../support/ballots.ts';
import { ENGINES, FIRST_DAY, testContext } from '../support/context.ts';
import { openDoor } from '../support/door.ts';

describe('merging', () => {
  /** `de-CH:3` is three ballots in German from Switzerland. */
  function merged(merge, batches, minBatch, maxBatch = 100) {
    const parsed = batches.split(' ').map((name) => {
      const [language, country, ballots] = name.split(/[-:]/);
      return { name, language: language || null, country: country || null, ballots: +ballots };
    });
    const merges = merge(parsed, { minBatch, maxBatch });
    return merges.map((parts) => parts.map(({ name }) => name).join(' '));
  }

  it('goes across days, then by country, then language, then the world', () => {
    const batches = 'en-US:10 de-DE:6 de-DE:5 de-CH:7 fr-CH:3 fr-FR:8 fr-CA:2 it-IT:9 en-US:1';
    expect(merged(mergeLeast, batches, 10)).toEqual([
      'en-US:10',
      'de-DE:6 de-DE:5',
      'de-CH:7 fr-CH:3',
      'fr-FR:8 fr-CA:2',
      'it-IT:9 en-US:1',
    ]);
  });

  it('does not take an unknown country for a country', () => {
    expect(merged(mergeLeast, 'de-:6 fr-:5 de-DE:4', 10)).toEqual(['de-:6 de-DE:4']);
  });

  it('carries over what would stay under the minimum or pass the maximum', () => {
    expect(merged(mergeLeast, 'de-DE:4 fr-FR:5', 10)).toEqual([]);
    expect(merged(mergeLeast, 'de-DE:7 de-DE:6', 10, 12)).toEqual([]);
  });

  it('packs less tightly where that saves a remainder', () => {
    expect(merged(mergeMost, '-:6 -:4 -:2', 5, 10)).toEqual(['-:6', '-:2 -:4']);
  });
});

describe.each(ENGINES)('closing on %s', (engine) => {
  async function network(closing, terms) {
    const { context, clock } = await testContext({ privacy: { closing } }, engine);
    const epoch = await testEpoch(context, terms);
    const door = await openDoor(context);
    return {
      context,
      epoch,
      async cast(count, chosen) {
        const codes = await times(count, async () => door.cast(await epoch.ballot(chosen)));
        expect(new Set(codes)).toEqual(new Set(['ok']));
      },
      /** Moves on some days, lets two jobs race, and lists the batches. */
      async after(days) {
        clock.time += days * DAY_MS;
        await times(2, () => closeBatches(context));
        return (await allBatches(context.store)).map(({ state, ballots }) => `${state} ${ballots}`);
      },
    };
  }

  it('closes after the day, merging small buckets and carrying the rest over', async () => {
    const { context, epoch, cast, after } = await network('daily', { minBatch: 4 });
    await cast(6, { bucket: { language: 'en', country: 'US' } });
    await cast(3, { bucket: { language: 'de', country: 'CH' } });
    await cast(2, { bucket: { language: 'fr', country: 'CH' } });
    await cast(1, { bucket: { language: 'fr', country: 'FR' } });
    expect(await after(0)).toEqual(['open 6', 'open 3', 'open 2', 'open 1']);
    expect(await after(1)).toEqual(['closed 6', 'closed 5', 'open 1']);
    await cast(3, { bucket: { language: 'fr', country: 'FR' } });
    expect(await after(1)).toEqual(['closed 6', 'closed 5', 'closed 4']);

    const batches = await allBatches(context.store);
    expect(batches).toMatchObject([
      { language: 'en', country: 'US', first_day: FIRST_DAY, last_day: FIRST_DAY },
      { language: null, country: 'CH' },
      { language: 'fr', country: 'FR', first_day: FIRST_DAY, last_day: FIRST_DAY + 1 },
    ]);
    expect(await context.store.selectFrom('sums').select('id').execute()).toHaveLength(3);
    for (const { id, ballots } of batches) expect((await epoch.viewsIn(id))[0]).toBe(ballots);
  });

  it('rolls a late ballot forward to the next close', async () => {
    const { cast, after } = await network('daily');
    await cast(2);
    await after(1);
    await cast(1, { day: FIRST_DAY });
    expect(await after(0)).toEqual(['closed 2', 'open 1']);
    expect(await after(1)).toEqual(['closed 2', 'closed 1']);
  });

  it('closes at the minimum when eager, and at the maximum in any mode', async () => {
    const eager = await network('eager', { minBatch: 2 });
    await eager.cast(1);
    expect(await eager.after(0)).toEqual(['open 1']);
    await eager.cast(1);
    expect(await eager.after(0)).toEqual(['closed 2']);

    const slow = await network('epoch', { maxBatch: 3 });
    await slow.cast(4);
    expect(await slow.after(0)).toEqual(['closed 3', 'open 1']);
  });

  it("merges an epoch's batches up to the maximum once its last day has passed", async () => {
    const { epoch, cast, after } = await network('epoch', { minBatch: 2, maxBatch: 6 });
    await cast(4);
    await after(1);
    await cast(3);
    await after(1);
    await cast(1, { bucket: { country: 'DE' } });
    expect(await after(0)).toEqual(['open 4', 'open 3', 'open 1']);
    expect(await after(1)).toEqual(['closed 5', 'closed 3']);
    expect(await epoch.views()).toEqual([8, 0, 0, 0]);
  });

  it('never merges editions, and reports a remainder as unopened when the grace ends', async () => {
    const { context, epoch, cast, after } = await network('daily', { minBatch: 3, days: 1 });
    await insertCatalog(context.store, {
      ...{ edition: 1, serial: 1, manifest: epoch.id, file: '', published: 0, content: '' },
      ...{ held: false, market: { countries: [], languages: [] }, delivery: { mode: 'bundle' } },
    });
    await cast(2);
    await cast(1, { bucket: { edition: 1 } });
    expect(await after(7)).toEqual(['open 2', 'open 1']);
    expect(await after(1)).toEqual(['unopened 2', 'unopened 1']);
  });

  it('finishes what a killed job began, and refuses a merge that has grown too large', async () => {
    const { context, epoch, cast, after } = await network('daily', { maxBatch: 4 });
    await cast(3);
    await cast(2, { bucket: { country: 'DE' } });
    await cast(1, { bucket: { country: 'FR' } });
    const [three, two, one] = (await allBatches(context.store)).map(({ id }) => id);
    await sealBatches(context.store, [three, two], 4);
    await sealBatches(context.store, [three, one], 4);
    expect(await after(0)).toEqual(['closed 4', 'open 2']);
    expect(await epoch.views()).toEqual([6, 0, 0, 0]);
  });
});
