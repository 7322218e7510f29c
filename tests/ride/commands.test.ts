import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { newDriver, newRider } from '../../demo/ride/people.ts';
import { simulate } from '../../demo/ride/simulate.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { cashCommand } from '../../server/modules/cash/cli/command.ts';
import { writeCityFile } from '../../server/modules/ride/city-file.ts';
import { rideCommand } from '../../server/modules/ride/cli/command.ts';
import { blindtab } from '../support/cli.ts';
import { replicaOf } from '../support/context.ts';
import { tempDir } from '../support/folders.ts';
import { city, idle, listening, places, play, request, WALLET } from './support.ts';

const IS_FULL = Boolean(process.env.BLINDTAB_FULL);

async function printedBy(line, dir) {
  const [module, ...words] = line.split(' ');
  const printed = [];
  const log = vi.spyOn(console, 'log').mockImplementation((text) => printed.push(text));
  try {
    const command = module === 'cash' ? cashCommand() : rideCommand();
    await command.parseAsync([...words, '--dir', dir], { from: 'user' });
  } finally {
    log.mockRestore();
  }
  return printed.join('\n');
}

it('sets an operator up, approves a driver, and bans her over a dispute', async () => {
  const cwd = tempDir();
  const dir = join(cwd, 'operator');
  await writeCityFile(join(cwd, 'city.bin'), city);
  const run = (line) => printedBy(line.replace('city.bin', join(cwd, 'city.bin')), dir);
  const json = async (line) => JSON.parse(await run(`${line} --json`));

  await expect(run('ride init --city city.bin')).rejects.toThrow('need a bank');
  expect(existsSync(dir)).toBe(false);
  await json('cash init');
  await json('ride init --city city.bin --per-km 100');
  const { terms } = await json('ride rotate --base 400');
  expect(terms).toMatchObject({
    serial: 1,
    mode: 'table',
    tariff: { base: 400, perKm: 100, bookingFee: 200 },
  });

  let days = 0;
  const start = Date.now();
  const town = await listening(await replicaOf({ dir, now: () => start + days * DAY_MS }));
  const [rider, driver] = [await newRider(town, WALLET), await newDriver(town, 1, places.along)];
  await json(`ride accounts approve ${(await driver.app.view()).account.key.slice(0, 12)}`);
  driver.reload();
  await driver.app.tick();
  await request(rider);
  const { outcome } = await play([rider, driver]);
  await rider.app.dispute(outcome.record, 'Went through a red light\u001b[2J');
  days++;
  await rider.app.tick();

  expect((await json('ride report')).zones).toMatchObject([
    { zone: 0, requests: 1, accepted: 1, driversPerRequest: 1 },
  ]);
  const stdout = await run('ride cases');
  expect(stdout).toContain('rider: Went through a red light [2J');
  await json(`ride cases uphold ${stdout.slice(0, 12)} --ban`);
  await expect(run(`ride cases dismiss ${stdout.slice(0, 12)}`)).rejects.toThrow('already upheld');
  expect(await run('ride accounts')).toMatch(/driver +banned +standard .* CAB 001/);
  await idle([driver], 1);
  expect(driver.app.heldBecause().message).toBe('this account is banned');
});

it('simulates more riders than drivers on a bad network, and the money adds up', async () => {
  const [riders, drivers] = IS_FULL ? [30, 12] : [3, 2];
  const result = await simulate({ city, mode: 'table', riders, drivers, loss: 15 });
  expect(result).toMatchObject({
    completed: riders,
    doubleBooked: 0,
    paid: result.fares,
    deposited: result.fares,
  });
  expect(result.lostReplies).toBeGreaterThan(0);
});

it('runs the demo once', async () => {
  const { status, stdout } = await blindtab(['demo', 'ride', '--once', '--drivers', '2', '--json']);
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    outcome: 'paid',
    plate: expect.stringMatching(/^CAB 00[12]$/),
  });
});
