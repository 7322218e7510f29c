import { expect, test } from 'vitest';
import { BRANDS } from '../../demo/brands/index.ts';
import { blindtab } from '../support/cli.ts';

test('the demo runs a crowd through PIR and ballots to a report, and exits', async () => {
  const { status, stdout, stderr } = await blindtab(['demo', '--once', '--json', '--crowd', '6']);
  expect(status, stderr).toBe(0);

  const { ads } = JSON.parse(stdout);
  const total = (counter) => ads.reduce((sum, ad) => sum + ad[counter], 0);
  // Each person opens 2 to 8 tabs.
  expect(total('views')).toBeGreaterThanOrEqual(12);
  expect(total('views')).toBeLessThanOrEqual(48);
  expect(total('clicks')).toBeLessThanOrEqual(total('views'));
  expect(BRANDS.map(({ name }) => name)).toEqual(
    expect.arrayContaining(ads.map((ad) => ad.advertiser)),
  );
});
