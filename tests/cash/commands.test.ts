import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { expect, it, onTestFinished, vi } from 'vitest';
import { runProgram } from '../../host/process.ts';
import { cashCommand } from '../../server/modules/cash/cli/command.ts';
import { blindtab } from '../support/cli.ts';
import { replicaOf, served } from '../support/context.ts';
import { tempDir } from '../support/folders.ts';

/** Runs `blindtab cash` in this process. A word that starts with `/` is a path under `dir`. */
function shellIn(dir) {
  let printed = [];
  for (const stream of ['log', 'error']) {
    const spy = vi.spyOn(console, stream).mockImplementation((line) => printed.push(line));
    onTestFinished(() => spy.mockRestore());
  }
  return async (line, status = 0) => {
    printed = [];
    const words = line.split(' ').map((word) => (word.startsWith('/') ? join(dir, word) : word));
    const program = new Command('blindtab').addCommand(cashCommand());
    await runProgram(
      Object.assign(program, {
        parseAsync: program.parseAsync.bind(program, ['cash', ...words], { from: 'user' }),
      }),
    );
    const [text, exitCode] = [printed.join('\n'), process.exitCode ?? 0];
    process.exitCode = undefined;
    expect(exitCode, text).toBe(status);
    return line.endsWith('--json') ? JSON.parse(text) : text;
  };
}

it('an operator, a customer and a shop do everything from the command line', async () => {
  const dir = tempDir();
  const cash = shellIn(dir);
  const { bank } = await cash('init --dir /bank --currency eur --periods 1 --serial key --json');
  expect(await cash('init --dir /bank', 1)).toContain('already has cash on');
  const context = await replicaOf({ dir: join(dir, 'bank'), now: Date.now });
  expect(context.config.cash.serial).toBe('key');
  context.config.listen.port = 0;
  const url = await served(context);

  expect(await cash(`wallet join ${url} --wallet /w --bank ${'0'.repeat(64)}`, 1)).toContain(
    'pinned root key',
  );
  const { account } = await cash(`wallet join ${url} --wallet /w --bank ${bank} --json`);
  const shop = (await cash(`till join ${url} --till /t --json`)).account;
  expect(await cash(`credit ${account} 25 --dir /bank`)).toBe('The balance is 25.00 EUR.');
  expect(await cash('wallet withdraw 20 --wallet /w')).toContain('Cash: 20.00 EUR');
  await cash('wallet backup /backup.json --wallet /w');
  expect(await cash('wallet restore /backup.json --wallet /restored')).toContain(
    '20.00 EUR is from a backup',
  );
  cpSync(join(dir, 'w'), join(dir, 'copy'), { recursive: true });

  await cash('offer 3,50 --for tea --out /bill --till /t');
  await cash('wallet pay /bill --out /payment --wallet /w');
  writeFileSync(join(dir, 'payment'), `\ufeff${readFileSync(join(dir, 'payment'))}`, 'utf16le');
  expect(await cash('accept /payment --till /t')).toBe('Accepted 3.50 EUR for tea.');
  expect(await cash('accept /payment --till /t', 1)).toContain('[bill_paid]');
  const { bill } = await cash('offer 3.5 --till /t --json');
  const { payment } = await cash(`wallet pay ${bill} --wallet /copy --json`);
  expect(await cash(`accept ${payment} --till /t`, 1)).toContain('[coin_spent]');
  expect(await cash('deposit --till /t --json')).toMatchObject({ credited: 350, claimed: 350 });

  expect(await cash('cases --dir /bank')).toContain(
    `${account} paid a coin twice\n  ${shop} claims 3.50 EUR`,
  );
  await cash(`cases ${account} --out /proof.json --dir /bank`);
  expect(await cash('verify-guilt /proof.json --json')).toEqual({ bank, account });
  expect(await cash(`verify-guilt /proof.json --bank ${shop}`, 1)).toContain('another bank');
  expect(await cash('verify-guilt /bill', 1)).toContain('is not JSON');

  await cash(`debit ${shop} 3.50 --dir /bank`);
  await cash('rotate --periods 1 --dir /bank');
  expect((await cash('revoke --all --dir /bank --json')).revoked).toHaveLength(33);
  expect(
    (await cash('keys --dir /bank --json')).keys.filter(({ state }) => state === 'live'),
  ).toHaveLength(32);
  expect(await cash('wallet sync --wallet /w --json')).toMatchObject({
    cash: 0,
    balance: 2150,
    frozen: true,
  });
  expect((await cash('accounts --dir /bank --json')).accounts).toContainEqual({
    account: shop,
    balance: 0,
    frozen: false,
  });
  expect(await cash('audit --dir /bank')).toContain('The books agree.');
});

it('the simulation accuses exactly its cheats, and loses no cent', async () => {
  const [wallets, payments, cheats] = process.env.BLINDTAB_FULL ? [1000, 2000, 25] : [5, 20, 2];
  const line = `cash simulate --wallets ${wallets} --payments ${payments} --double-spenders ${cheats} --json`;
  const { status, stdout } = await blindtab(line.split(' '));
  const outcome = JSON.parse(stdout);
  expect([status, outcome.cheats.length, outcome.accused]).toEqual([0, cheats, outcome.cheats]);
  expect(outcome.deposited).toBeGreaterThan(payments);
  expect(outcome.issued).toBe(outcome.deposited + outcome.unspent);
}, 600_000);

it('the demo tells its story', async () => {
  const { status, stdout } = await blindtab(['demo', 'cash', '--once']);
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/café is credited 8.30 USD.*names \w+…, Customer 2/s),
  ]);
});
