import { readFile } from 'node:fs/promises';
import { expect, test } from '@playwright/test';
import { creditAccount, setUpBank } from '../../demo/cash/bank.ts';
import { startModuleServer } from '../../demo/module-server.ts';
import { audit } from '../../server/modules/cash/audit.ts';
import { bankOf } from '../../server/modules/cash/bank.ts';
import { listCases } from '../../server/store/cash/cases.ts';

let bank = null;
test.beforeAll(async () => {
  bank = await startModuleServer({
    config: () => ({ cash: { enabled: true } }),
    prepare: setUpBank,
  });
});
test.afterAll(() => bank.stop());

const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const go = (page, name) => page.getByRole('link', { name, exact: true }).click();
const accused = async () => (await listCases(bank.context.store)).map(({ account }) => account);

/** A camera that films a canvas, on which `aim` paints the other phone's code. */
function fakeCamera() {
  if (!isSecureContext) return;
  navigator.mediaDevices.getUserMedia = async () => {
    window.scene = Object.assign(document.createElement('canvas'), { width: 640, height: 480 });
    window.scene.getContext('2d');
    return window.scene.captureStream();
  };
}

async function scan(camera, screen, until) {
  await press(camera, 'Scan');
  const aim = async () => {
    const code = await screen
      .getByRole('img', { name: 'QR code' })
      .evaluate((svg) => [svg.viewBox.baseVal.width, svg.firstChild.getAttribute('d')]);
    await camera.evaluate(([size, path]) => {
      const brush = window.scene.getContext('2d');
      brush.reset();
      brush.fillStyle = '#ddd';
      brush.fillRect(0, 0, 640, 480);
      brush.translate(130, 20);
      brush.rotate(0.06);
      brush.scale(420 / size, 420 / size);
      brush.fillStyle = '#222';
      brush.fill(new Path2D(path));
    }, code);
    return until.isVisible();
  };
  await expect(camera.getByText('Aim at the code.')).toBeVisible();
  await expect.poll(aim, { intervals: [150] }).toBe(true);
}

async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, button)]);
  return download.path();
}

async function paste(page, what, text) {
  await page.getByLabel(`Paste the ${what}`).fill(text);
  await press(page, `Check the ${what}`);
}

async function writeBill(till, amount, context = '') {
  await go(till, 'Sell');
  await till.getByLabel('Amount in USD').fill(amount);
  await till.getByLabel('For', { exact: true }).fill(context);
  await press(till, 'Show the bill');
  return till.getByLabel('The bill as text').inputValue();
}

async function deposit(till, outcome) {
  await go(till, 'Takings');
  await press(till, 'Deposit');
  await expect(till.getByText(outcome)).toBeVisible();
}

/** Reads the saved documents, or writes them. */
function disk(page, entries = []) {
  return page.evaluate(async (entries) => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const texts = (await done(indexedDB.open('blindtab-apps')))
      .transaction('texts', 'readwrite')
      .objectStore('texts');
    for (const [name, text] of entries) texts.put(text, name);
    const [names, values] = await Promise.all([done(texts.getAllKeys()), done(texts.getAll())]);
    return names.map((name, index) => [name, values[index]]);
  }, entries);
}

test('cash is paid with the bank down, and only a copied wallet is named', async ({
  page: wallet,
  context,
  browser,
}) => {
  const shop = await browser.newContext({ viewport: wallet.viewportSize() });
  const faults = [];
  for (const device of [context, shop]) {
    await device.addInitScript(fakeCamera);
    device.on('weberror', (fault) => faults.push(fault.error()));
  }
  const till = await shop.newPage();
  let [account, backup, beforePaying, beforeDeposit] = [];

  await test.step('both open accounts, and the wallet withdraws', async () => {
    for (const [page, name] of [
      [wallet, 'wallet'],
      [till, 'till'],
    ]) {
      await page.goto(`${bank.url}/${name}/`);
      await press(page, 'Open an account');
      await go(page, 'Account');
      await page.evaluate(() => navigator.serviceWorker.ready);
    }
    account = await wallet.locator('code.secret').textContent();
    await creditAccount(bank.context, account, 5000);
    await go(wallet, 'Cash');
    await wallet.getByLabel('Amount in USD').fill('20');
    await press(wallet, 'Withdraw');
    await expect(wallet.getByLabel('Cash in this wallet')).toContainText(
      '20.00 USD30.00 USD in the account',
    );
    await go(wallet, 'Account');
    backup = await saved(wallet, 'Save backup');
    beforePaying = await disk(wallet);
  });

  await test.step('with the bank stopped, reloaded pages pay by QR code', async () => {
    await bank.server.stop('SIGKILL');
    await Promise.all([wallet.reload(), till.reload()]);
    await writeBill(till, '3.50', '<b>Coffee</b>');
    await go(wallet, 'Pay');
    await scan(wallet, till, wallet.getByText('<b>Coffee</b>'));
    await press(wallet, 'Pay 3.50 USD');
    await scan(till, wallet, till.getByText('Accepted 3.50 USD for <b>Coffee</b>.'));
    await press(wallet, 'Done');
  });

  await test.step('two tabs pay one bill with one payment, by text and by file', async () => {
    const bill = await writeBill(till, '1,25');
    const other = await context.newPage();
    await other.goto(`${bank.url}/wallet/#pay`);
    await paste(other, 'bill', bill);
    await wallet.getByLabel('Open file').setInputFiles(await saved(till, 'Save file'));
    const buttons = await Promise.all(
      [wallet, other].map((tab) =>
        tab.getByRole('button', { name: 'Pay 1.25 USD' }).elementHandle(),
      ),
    );
    await Promise.all(buttons.map((button) => button.dispatchEvent('click')));
    const payment = await other.getByLabel('The payment as text').inputValue();
    const file = await saved(wallet, 'Save file');
    expect((await readFile(file, 'utf8')).trim()).toBe(payment);
    await other.close();

    await paste(till, 'payment', payment.slice(0, -41));
    await expect(till.getByRole('alert')).toContainText('damaged or cut short');
    await till.getByLabel('Open file').setInputFiles(file);
    await expect(till.getByText('Accepted 1.25 USD.')).toBeVisible();
    await paste(till, 'payment', payment);
    await expect(till.getByRole('alert')).toContainText('accepted this very payment before');
    await deposit(till, 'The payments stay in the till.');
    beforeDeposit = await disk(till);
  });

  await test.step('the bank is back; a repeated deposit credits nothing more', async () => {
    await bank.server.start();
    await deposit(till, 'The bank credited 4.75 USD.');
    await disk(till, beforeDeposit);
    await till.reload();
    await expect(till.getByLabel('To deposit')).toContainText('To deposit4.75 USD');
    await deposit(till, 'The bank credited 4.75 USD.');
    await expect(till.getByLabel('To deposit')).toContainText('0.00 USD4.75 USD in the account');
  });

  await test.step('a restored backup cannot pay', async () => {
    const restored = await shop.newPage();
    await restored.goto(`${bank.url}/wallet/`);
    await restored.getByLabel('Restore a backup').setInputFiles(backup);
    await expect(
      restored.getByText('20.00 USD is from a backup and cannot be paid.'),
    ).toBeVisible();
    await go(restored, 'Pay');
    await paste(restored, 'bill', await writeBill(till, '3.50'));
    await expect(restored.getByRole('alert')).toContainText('The wallet can pay 0.00 USD');
    await restored.close();
    expect(await accused()).toEqual([]);
  });

  await test.step('a copy of the wallet pays the same coins again, and is named', async () => {
    await disk(wallet, beforePaying);
    await wallet.reload();
    await paste(wallet, 'bill', await till.getByLabel('The bill as text').inputValue());
    await press(wallet, 'Pay 3.50 USD');
    await paste(till, 'payment', await wallet.getByLabel('The payment as text').inputValue());
    await expect(till.getByRole('alert')).toContainText('spent here before');
    await deposit(till, '3.50 USD had been spent before.');
    expect(await accused()).toEqual([account]);
    await go(wallet, 'Cash');
    await press(wallet, 'Refresh');
    await expect(wallet.getByText('The bank has frozen this account')).toBeVisible();
  });

  expect(await audit(bankOf(bank.context))).toMatchObject({
    issued: 2000,
    deposited: 475,
    problems: [],
  });
  expect(faults).toEqual([]);
  await shop.close();
});
