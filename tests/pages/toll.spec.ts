import { expect, test } from '@playwright/test';
import { SAMPLE_TRACK, SITES } from '../../demo/toll/route.ts';
import { startTown } from '../../demo/toll/town.ts';
import { invite } from '../../server/modules/toll/accounts.ts';
import { addGantry } from '../../server/modules/toll/gantries.ts';
import { overviewOf } from '../../server/modules/toll/overview.ts';
import { withDump } from '../../server/store/dump.ts';

// Two days of tokens, and a commute of 530 s that starts a minute into a slot.
const START = Date.parse('2030-01-30T08:01:00Z');
const PLATE = 'KX19TOL';

test('a driver pays for the slots driven, and leaves no trail', async ({ page, context }) => {
  const town = await startTown({
    time: START,
    speed: 0,
    config: () => ({ name: 'Test Roads', toll: { enabled: true } }),
  });
  try {
    const faults = [];
    context.on('weberror', (error) => faults.push(error.error()));
    const button = (name, on = page) => on.getByRole('button', { name, exact: true });
    const tab = (name, on = page) => on.getByRole('link', { name }).click();
    const january = page.getByRole('region', { name: 'January 2030' });
    const dead = { name: 'dead', position: { lat: 41, lon: -74 }, priceClass: 'standard' };
    await addGantry(town.toll, dead, new Uint8Array(32));

    await page.goto(town.driverUrl);
    await page.getByLabel('Number plate').fill('kx19 tol');
    await page.getByLabel('Code from the operator').fill('a guess');
    await button('Register').click();
    await expect(page.getByRole('alert')).toContainText("needs the operator's code");
    await page.getByLabel('Code from the operator').fill(await invite(town.toll, PLATE));
    await button('Register').click();
    await button('Get tokens for the rest of the month').click();
    await expect(january).toContainText('480tokens left');

    const requests = [];
    await expect(page.getByText('Getting tokens')).toBeHidden();
    await page.goto('about:blank');
    page.on('request', (request) => request.method() === 'POST' && requests.push(request.url()));
    await page.goto(`${town.url}/toll/#drive`);
    await expect(button('Drive the sample track')).toBeVisible();
    const track = { name: 'commute.gpx', mimeType: 'text/xml', buffer: Buffer.from(SAMPLE_TRACK) };
    await page.getByLabel('Drive a GPX track').setInputFiles(track);
    const trip = page.getByRole('region', { name: 'This trip' });
    await expect(trip).toContainText('Trip ended');
    await expect(trip).toContainText('2tokens, in 531 frames$0.10');
    // Neither opening the page nor driving names the account to the operator.
    expect(requests.filter((url) => url.startsWith(town.url))).toEqual([]);
    expect((await overviewOf(town.toll)).months[0].heard).toBe(2);

    town.setTime(Date.parse('2030-02-01T00:10:00Z'));
    const desk = await context.newPage();
    await desk.setViewportSize({ width: 1200, height: 760 });
    await desk.goto(town.operatorUrl);
    await expect(desk.getByText('Up to date')).toHaveCount(2);
    await button('Close the month', desk).click();
    await expect(desk.getByRole('dialog')).toContainText('Still to upload: dead.');
    await button('Write off and close', desk).click();
    await expect(desk.getByText('Refunds open')).toBeVisible();

    await page.reload();
    await tab('Tokens');
    await button('Claim the refund').click();
    await expect(january).toContainText('$28.70 came back for 574 tokens. You paid $0.10 for 2.');
    await tab('Statement');
    await expect(page.getByRole('region', { name: 'Balance' })).toContainText('-$0.10');

    // The rows that name the driver hold no gantry, and no time in the hours around the trip.
    const { id } = await town.toll.store
      .selectFrom('toll_accounts')
      .select('id')
      .executeTakeFirst();
    const naming = new Set();
    await withDump(town.toll.store, async ({ pages }) => {
      for await (const { table, rows } of pages) {
        for (const values of rows.map(Object.values)) {
          const text = values.map((value) =>
            Buffer.from(value?.length ? value : '').toString('latin1'),
          );
          const names = [PLATE, 'YOURS', id, Buffer.from(id, 'hex').toString('latin1')];
          if (!names.some((name) => text.join().includes(name))) continue;
          naming.add(table);
          expect(SITES.filter(({ name }) => text.join().includes(name))).toEqual([]);
          expect(values.filter((value) => Math.abs(value - START / 1000) < 7200)).toEqual([]);
        }
      }
    });
    expect([...naming]).toEqual(['toll_accounts', 'toll_ledger', 'toll_holdings', 'toll_requests']);

    // A fine, its dispute, and the operator's answer.
    await town.pass(SITES[0].name, { time: town.toll.seconds(), plate: PLATE, frames: [] });
    await tab('Cases', desk);
    await expect(button('Sent no token', desk)).toBeVisible();
    await page.reload();
    await button('Dispute').click();
    await page.getByLabel('What happened').fill('It was on a <b>tow truck</b>');
    await button('Send').click();
    await expect(page.getByText('Disputed')).toBeVisible();
    await button('Sent no token', desk).click();
    await expect(desk.getByRole('dialog')).toContainText('It was on a <b>tow truck</b>');
    await button('Dismiss', desk).click();
    await expect(desk.getByRole('cell', { name: 'Dismissed' })).toBeVisible();
    await page.reload();
    await expect(page.getByRole('region', { name: 'Balance' })).toContainText('-$0.10');
    expect(faults).toEqual([]);
  } finally {
    await town.stop();
  }
});
