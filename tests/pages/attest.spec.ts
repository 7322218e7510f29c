import { expect, test } from '@playwright/test';
import { createInvitation } from '../../apps/attest/issuer.ts';
import { startModuleServer } from '../../demo/module-server.ts';
import { answerProblems, createApp, listen } from '../../host/http.ts';
import { remote } from '../../protocol/remote.ts';
import { webRoutes } from '../../server/http/web.ts';
import { setUpIssuer } from '../../server/modules/attest/issuer.ts';

test('a car joins by invitation, is counted once, and sees others revoked', async ({ page }) => {
  const services = [{ name: '<b>road</b>', epochSeconds: 86_400 }];
  const issuer = await startModuleServer({
    config: () => ({ attest: { enabled: true, services } }),
    prepare: setUpIssuer,
  });
  const app = createApp().use(webRoutes(['attest']));
  answerProblems(app, issuer.context.log);
  const operator = await listen(app, '127.0.0.1', 0);
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  const press = (name, within = page) => within.getByRole('button', { name, exact: true }).click();
  const tab = (name) => page.getByRole('link', { name, exact: true }).click();
  const sender = (name) => page.getByRole('listitem', { name, exact: true });
  const vehicles = page.locator('dt:text-is("Vehicles") + dd');
  try {
    await page.goto(`${issuer.url}/attest/#code=${'00'.repeat(16)}`);
    await press('Join');
    await expect(page.getByRole('alert')).toContainText('The invitation is unknown');
    expect(page.url()).not.toContain('code=');

    await tab('Issuer');
    await expect(page.getByText('“<b>road</b>”')).toBeVisible();
    await page.getByLabel('Operator’s token').fill(issuer.context.keys.admin);
    await press('Invite a car');
    const invitation = await page.getByRole('status').locator('code').innerText();
    await page.goto('about:blank');
    await page.goto(invitation);
    await press('Join');
    await expect(page.getByText('Toll and ride pages')).toBeVisible();

    await page.goto('about:blank');
    await page.goto(`${issuer.url}/attest/#token=${issuer.context.keys.admin}`);
    await tab('Take it on the road');
    await press('Start');
    await expect(sender('Your car')).toContainText('Verified');
    await press('Replay');
    await expect(page.getByRole('status')).toContainText(
      /Refused: it (was heard before|is too old)/,
    );
    await press('Alter');
    await expect(page.getByRole('status')).toContainText('Refused: its signature is wrong');
    await press('Pose as two');
    await expect(sender('Your car, again')).toContainText('Verified');
    await expect(vehicles).toHaveText('1');

    await press('Add a car');
    await expect(vehicles).toHaveText('2');
    await press('Leak key', sender('Car 2'));
    await expect(sender('Car 2')).toContainText('Refused: the vehicle is revoked');
    await press('Add a car');
    await press('Report', sender('Car 3'));
    await expect(sender('Car 3')).toContainText('its TPM has stopped');
    await expect(vehicles).toHaveText('1');

    // An origin without an issuer, such as a toll operator's, keeps a car of its own and takes no token.
    await press('Stop');
    const code = await createInvitation(
      remote(fetch, issuer.url, { token: issuer.context.keys.admin }),
    );
    await page.goto(`${operator.url}/attest/`);
    await page.getByLabel('Issuer’s address').fill(issuer.url);
    await press('Continue');
    await page.getByLabel('Invitation code').fill(code);
    await expect(
      page.getByRole('heading', { name: `Join the issuer at ${issuer.url}` }),
    ).toBeVisible();
    await press('Join');
    await expect(page.getByText('Toll and ride pages')).toBeVisible();
    await tab('Issuer');
    await expect(page.getByText('Number 2')).toBeVisible();
    await expect(page.getByLabel('Operator’s token')).toHaveCount(0);
    expect(errors).toEqual([]);
  } finally {
    await page.close();
    await operator.close();
    await issuer.stop();
  }
});
