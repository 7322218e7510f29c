import { expect, it } from 'vitest';
import { MAX_FILE_BYTES, PAGE_SLOTS } from '../../protocol/catalog.ts';
import { filePath } from '../../protocol/routes.ts';
import { readyDevice } from './device.ts';
import { ad, idOf } from './mock-network.ts';

const rules = { ads: PAGE_SLOTS + 8, layout: 'lean' };
const far = (terms = {}) => ad(2, { slot: PAGE_SLOTS + 1, ...terms });
const pagesOf = (network) => network.heads.get(0).pages.map(({ file }) => file);

it('downloads only the pages that changed, and drops those that were replaced', async () => {
  const { network, background, keys, tab } = await readyDevice({ rules, ads: [ad(1), far()] });
  const [same, old] = pagesOf(network);
  network.ads = [ad(1), far({ weight: 2 })];
  await network.publish();
  await background.fetchNow();

  const pages = [same, old, pagesOf(network)[1]];
  expect(pages.map((file) => network.sent(filePath(file)).length)).toEqual([1, 1, 1]);
  const stored = await keys();
  expect(pages.map((file) => stored.includes(`file/${file}`))).toEqual([true, false, true]);
  expect((await tab.activity()).network).toMatchObject({ serial: 2, ads: 2, cachedAds: 2 });
});

it('asks by PIR for the ads of every page, and counts each in its own slot', async () => {
  const { network, background, tab } = await readyDevice({
    rules,
    mode: 'pir',
    ads: [ad(1), far()],
  });
  expect((await tab.activity()).network.cachedAds).toBe(2);
  await background.enqueue([1, 2, 2].map((number) => ({ ad: idOf(number), kind: 'view' })));
  await background.sendNow();
  expect(await network.totals()).toEqual({ 0: { views: 1 }, [PAGE_SLOTS + 1]: { views: 2 } });
});

it('refuses bad pages, keeps its catalog, and stores the pages of one offer at most', async () => {
  const { network, background, tab, keys } = await readyDevice({ rules, ads: [ad(1), far()] });
  const { pages } = network.heads.get(0);
  const before = await keys();
  const faultOf = async (changes) => {
    await network.publish(changes);
    await background.fetchNow();
    return (await tab.activity()).fault?.message;
  };

  expect(await faultOf({ pages: pages.toReversed() })).toMatch(/page 0 .* slot of another page/);
  const huge = { file: '00'.repeat(32), length: MAX_FILE_BYTES };
  expect(await faultOf({ pages: [pages[0], huge] })).toMatch(/bytes in all/);
  network.files.set(huge.file, network.files.get(pages[1].file));
  const swapped = { ...pages[1], file: huge.file };
  expect(await faultOf({ pages: [pages[0], swapped] })).toMatch(/does not have the hash/);
  expect(await faultOf({ pages: [pages[0], { ...swapped, length: 9 }] })).toMatch(/over its limit/);
  for (const weight of [2, 3, 4]) {
    network.ads = [ad(1), far({ id: idOf(1), weight })];
    expect(await faultOf({})).toMatch(/lists an ad twice/);
  }

  expect((await tab.activity()).network.serial).toBe(1);
  const files = (all) => all.filter((key) => key.startsWith('file/')).sort();
  const offer = [network.heads.get(0).file, pagesOf(network)[1]].map((file) => `file/${file}`);
  expect(files(await keys())).toEqual(files([...before, ...offer]));
});
