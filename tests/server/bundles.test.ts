import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MAX_PACKS_BYTES } from '../../protocol/catalog.ts';
import { importCampaignFile } from '../../server/campaigns/import.ts';
import { packCreatives } from '../../server/catalog/packs.ts';
import { epochInForce, publish } from '../../server/catalog/publish.ts';
import { examine } from '../../server/operations/doctor.ts';
import { saveCreatives } from '../../server/store/ads.ts';
import { catalogChain, insertAdEditions } from '../../server/store/catalogs.ts';
import { testEpoch } from '../support/ballots.ts';
import { FIRST_DAY, testContext } from '../support/context.ts';
import { tempDir } from '../support/folders.ts';

test('a pack is made anew when its unused bytes have no room in the bundle', async () => {
  const { store } = (await testContext()).context;
  const [sha256, file] = ['aa', 'bb'].map((byte) => byte.repeat(32));
  await saveCreatives(store, new Map([[sha256, new Uint8Array(60)]]));
  const previous = {
    packs: [{ file, length: 100 }],
    ads: [{ creative: { sha256, length: 60, pack: 0, offset: 40 } }],
  };
  const pack = (room) => packCreatives(store, new Map([[sha256, 60]]), previous, FIRST_DAY, room);

  expect((await pack(40)).packs).toEqual(previous.packs);
  expect(await pack(39)).toMatchObject({
    packs: [{ length: 60 }],
    places: new Map([[sha256, { pack: 0, offset: 0 }]]),
  });
});

test('a bundle that devices would refuse is not published, other editions are, and the doctor says so', async () => {
  const { context } = await testContext();
  const { store } = context;
  const path = join(tempDir(), 'ads.csv');
  writeFileSync(
    path,
    'campaign,headline,url\nC,Large,https://a.example/\nC,Small,https://a.example/',
  );
  const { ads } = await importCampaignFile(context, path, { approve: true });
  await insertAdEditions(store, new Map(ads.map(({ id }, edition) => [id, edition])));
  await store
    .updateTable('ads')
    .set({ creative_length: MAX_PACKS_BYTES + 1 })
    .where('id', '=', ads[0].id)
    .execute();
  await store.updateTable('advertisers').set({ revision: 99 }).execute();
  await testEpoch(context);

  for (const dryRun of [true, false]) {
    await expect(publish(context, await epochInForce(context), { dryRun })).rejects.toMatchObject({
      code: 'too_large',
      message: expect.stringMatching(/^edition 0 .*"pir".*smaller editions/),
    });
  }
  expect(await catalogChain(store, 0, 1)).toHaveLength(0);
  expect(await catalogChain(store, 1, 1)).toHaveLength(1);
  expect(await examine(context)).toContainEqual({
    check: 'catalog',
    status: 'failed',
    detail: expect.stringMatching(/^edition 0 is not published/),
  });
});
