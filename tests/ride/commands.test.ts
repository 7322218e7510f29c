// The operator's commands, as processes, beside a server in this one.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { newDriver, newRider } from '../../demo/ride/people.ts';
import { simulate } from '../../demo/ride/simulate.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { writeCityFile } from '../../server/modules/ride/city-file.ts';
import { blindtab } from '../support/cli.ts';
import { replicaOf } from '../support/context.ts';
import { tempDir } from '../support/folders.ts';
import { city, idle, listening, places, play, request, WALLET } from './support.ts';

const IS_FULL = Boolean(process.env.BLINDTAB_FULL);

it('sets an operator up, approves a driver, and bans her over a dispute', async () => {
  const cwd = tempDir();
  const dir = join(cwd, 'operator');
  await writeCityFile(join(cwd, 'city.bin'), city);
  const run = (line) => blindtab(line.split(' '), { cwd, env: { BLINDTAB_DIR: dir } });
  const json = async (line) => {
    const { status, stdout, stderr } = await run(`${line} --json`);
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout);
  };

  expect(await run('ride init --city city.bin')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('need a bank'),
  });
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
  const { stdout } = await run('ride cases');
  expect(stdout).toContain('rider: Went through a red light [2J');
  await json(`ride cases uphold ${stdout.slice(0, 12)} --ban`);
  await idle([driver], 1);
  expect(driver.app.heldBecause().message).toBe('this account is banned');
});

it('simulates more riders than drivers on a bad network, and the money adds up', async () => {
  const [riders, drivers] = IS_FULL ? [100, 40] : [4, 2];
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
