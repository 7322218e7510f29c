// An advertiser's way through the console, with the real extension showing the ad.
import { createRequire } from 'node:module';
import { chromium, type Page } from '@playwright/test';
import sharp from 'sharp';
import { browserPath } from '../../scripts/lib/browsers.mjs';
import { addAdvertiser, addUser } from '../../server/accounts/users.ts';
import { SHOP } from './support/catalog.ts';
import { expect, headlineOf, test } from './support/fixtures.ts';

/** If any page took it as markup, its text would be missing. */
const HEADLINE = '<b>Naps</b> & "more"';

const FILE = `Our autumn plan

Campaign;Headline;URL;Image;Daily budget;CPM;Topics
Cat beds;"${HEADLINE.replaceAll('"', '""')}";${SHOP}/beds;bed.png;5.000,00;20,00;pets/cats
Cat beds;Second bed;javascript:alert(1);;;20,00;vehicles
`;

/** What axe finds serious or critical. */
async function accessibilityFaults(page: Page) {
  const axe = createRequire(import.meta.url)('axe-core');
  await page.evaluate(`${axe.source}; null`);
  return page.evaluate(`axe.run().then(({ violations }) => violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ target }) => id + ': ' + target)))`);
}

test('an advertiser uploads a file, fixes a row, is approved, is seen, and reads the view', {
  tag: '@chromium',
}, async ({ browserKind, person, install, network }) => {
  test.skip(browserKind !== 'chromium', 'The other specs show that both browsers count alike.');
  const { id } = await addAdvertiser(network.context, 'test', 'Purrlow');
  const { email, password } = await addUser(network.context, 'test', 'ads@purrlow.example', id);
  const browser = await chromium.launch({
    executablePath: browserPath('chromium'),
    args: ['--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  const [advertiser, operator] = [
    await browser.newPage(),
    await browser.newPage({ colorScheme: 'dark' }),
  ];
  const faults: unknown[] = [];
  for (const page of [advertiser, operator]) page.on('pageerror', (error) => faults.push(error));
  const open = (page: Page, name: string) =>
    page.getByRole('navigation').getByRole('link', { name }).click();
  const press = (page: Page, name: string) =>
    page.getByRole('button', { name, exact: true }).click();

  try {
    await test.step('sign in', async () => {
      await advertiser.goto(`${network.url}/console/`);
      await advertiser.getByLabel('E-mail').fill(email);
      await advertiser.getByLabel('Password').fill(password);
      await press(advertiser, 'Sign in');
      await expect(advertiser.getByText('This is a demo.')).toBeVisible();
    });

    await test.step('upload, and fix the bad row', async () => {
      const create = { width: 1280, height: 720, channels: 3, background: '#b9c4f5' } as const;
      await open(advertiser, 'Import');
      await advertiser.getByLabel('Campaign file and images').setInputFiles([
        { name: 'plan.csv', mimeType: 'text/csv', buffer: Buffer.from(FILE) },
        {
          name: 'bed.png',
          mimeType: 'image/png',
          buffer: await sharp({ create }).png().toBuffer(),
        },
      ]);
      await expect(advertiser.getByText('1 error to fix first')).toBeVisible();
      await advertiser.getByLabel('Row 5, URL').fill(`${SHOP}/second`);
      await press(advertiser, 'Check again');
      await expect(advertiser.locator('.ad-card h3')).toHaveText([HEADLINE, 'Second bed']);
      await press(advertiser, 'Import');
      await advertiser.getByRole('link', { name: 'See your campaigns' }).click();
      await expect(advertiser.locator('tbody tr')).toHaveText([/Cat beds.*In review/]);
    });

    await test.step('edit an ad in the form', async () => {
      await advertiser.getByRole('link', { name: 'Cat beds' }).click();
      await advertiser
        .locator('article', { hasText: 'Second bed' })
        .getByRole('link', { name: 'Edit' })
        .click();
      await advertiser.getByLabel('Countries').fill('Atlantis');
      await press(advertiser, 'Save');
      await expect(advertiser.getByRole('alert')).toContainText('is not a country');
      expect(await accessibilityFaults(advertiser)).toEqual([]);
      await advertiser.getByLabel('Countries').fill('Germany');
      await press(advertiser, 'Save');
      await expect(advertiser.locator('article', { hasText: 'Second bed' })).toContainText(
        'CountriesDE',
      );
    });

    await test.step('the operator approves', async () => {
      await operator.goto(`${network.url}/console/#token=${network.adminToken}`);
      await open(operator, 'Review');
      await press(operator, 'Approve these 2');
      await expect(operator.getByText('Nothing is waiting')).toBeVisible();
      await network.settle();
      await expect(advertiser.getByText('Serving.')).toBeVisible();
    });

    await test.step('a person sees the ad, and the open report gains the view', async () => {
      await open(advertiser, 'Report');
      await person.start(['pets']);
      const tab = await person.view();
      expect(await headlineOf(tab)).toBe(HEADLINE);
      expect(
        await tab.evaluate(
          () => document.querySelector<HTMLImageElement>('.card img')?.naturalWidth,
        ),
      ).toBe(640);
      expect(await install.ask('sendNow')).toMatchObject({ state: 'done' });
      await network.settle();
      await expect(advertiser.locator('[data-metric=views] .value')).toHaveText('1');
      await expect(advertiser.locator('tfoot [data-counter=spend]')).toHaveText('$0.02');
    });

    await test.step('the invoice agrees', async () => {
      await open(operator, 'Invoices');
      await press(operator, 'Issue all');
      await operator.getByRole('dialog').getByRole('button', { name: 'Issue' }).click();
      await expect(operator.getByRole('link', { name: /^No\. / }).first()).toBeVisible();
      await open(operator, 'Report');
      await expect(operator.getByText(HEADLINE)).toBeVisible();
      expect(await accessibilityFaults(operator)).toEqual([]);
      await open(advertiser, 'Invoices');
      await advertiser.getByRole('link', { name: /^No\. / }).click();
      await expect(advertiser.locator('tfoot')).toHaveText('Total$0.02');
    });

    await test.step('end the campaign, which the other specs must not meet', async () => {
      await open(advertiser, 'Campaigns');
      await advertiser.getByRole('link', { name: 'Cat beds' }).click();
      await press(advertiser, 'End');
      await press(advertiser, 'End campaign');
      await expect(advertiser.getByText('Ended. It can be resumed.')).toBeVisible();
    });
    expect(faults).toEqual([]);
  } finally {
    await browser.close();
  }
});
