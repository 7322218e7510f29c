import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { shareClock } from '../../demo/clock.ts';
import { startModuleServer } from '../../demo/module-server.ts';
import { worldOf } from '../../demo/toll/world.ts';
import { CLOCK_FILE_VARIABLE } from '../../host/clock.ts';
import { createLogger } from '../../host/log.ts';
import { remote } from '../../protocol/remote.ts';
import { PASSAGE_ROUTE } from '../../protocol/toll/routes.ts';
import { tollCommand } from '../../server/modules/toll/cli/command.ts';
import { listenAtRoadside, openRoadside } from '../../server/modules/toll/cli/roadside.ts';
import { core } from '../../server/modules/toll/core.ts';
import { rotateKeys } from '../../server/modules/toll/keys.ts';
import { closeMonth } from '../../server/modules/toll/months.ts';
import { openToll } from '../../server/modules/toll/toll.ts';
import { blindtab } from '../support/cli.ts';
import { replicaOf, served } from '../support/context.ts';
import { tempDir } from '../support/folders.ts';
import { refused } from '../support/refused.ts';
import { HERE, PRICE } from './support.ts';

const START = Date.parse('2030-01-31T12:00:00Z');
const NEXT_MONTH = Date.parse('2030-02-01T00:10:00Z');
const AT = '--at 40.75,-73.99';

/** An operator made by `toll init`, and the commands, in this process. `@` is a folder of the test's. */
async function operator(flags) {
  const dir = tempDir();
  const clock = shareClock(join(dir, 'clock.json'), START, 0);
  vi.stubEnv(CLOCK_FILE_VARIABLE, clock.path);
  vi.stubEnv('BLINDTAB_DIR', join(dir, 'operator'));
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  onTestFinished(() => {
    vi.unstubAllEnvs();
    log.mockRestore();
    process.exitCode = undefined;
  });
  async function run(line) {
    process.exitCode = undefined;
    const words = `${line} --json`.split(' ').map((word) => word.replace('@', `${dir}/`));
    await tollCommand().parseAsync(words, { from: 'user' });
    return JSON.parse(log.mock.lastCall[0]);
  }
  await run(`init ${flags}`);
  const context = await replicaOf({ dir: join(dir, 'operator'), now: clock.now });
  context.config.listen.port = 0;
  const url = await served(context);
  await run(`gantry add bridge ${AT} --server ${url} --out @bridge`);
  const { code } = await run('invite ab-1');
  await run(`wallet register AB1 --wallet @car --server ${url} --code ${code}`);
  const write = (name, ...lines) =>
    writeFileSync(join(dir, name), lines.map((line) => JSON.stringify(line)).join('\r\n'));
  return { dir, clock, url, run, write };
}

it('runs a month with an offline gantry, from `init` to a case that anyone can check', async () => {
  const { dir, clock, url, run, write } = await operator('--scheme basic --suite bls');
  await expect(run('wallet buy --wallet @car')).rejects.toEqual(refused('low_balance'));
  await run('credit AB1 5 --reference first');
  expect(await run('credit AB1 5 --reference first')).toEqual({ recorded: false, balance: 5e6 });
  expect(await run('wallet buy --wallet @car')).toEqual({ bought: 100 });

  const unspent = readFileSync(join(dir, 'car/toll-wallet.json'));
  const honest = { ...(await run(`wallet frame --wallet @car ${AT}`)), plate: 'HONESTPLATE' };
  writeFileSync(join(dir, 'car/toll-wallet.json'), unspent);
  clock.set(START + 60_000);
  const reused = { ...(await run(`wallet frame --wallet @car ${AT}`)), plate: 'AB1' };
  const deaf = { time: reused.time + 600, plate: 'AB1', frames: [] };
  write('passages', honest, { frames: [] }, reused, { ...deaf, lane: -1 }, deaf);
  for (let twice = 0; twice < 2; twice++) {
    expect(await run('gantry run --offline --dir @bridge --from @passages')).toMatchObject({
      outcomes: { ok: 1, conflict: 1, silent: 1 },
      errors: [{ line: 2 }, { line: 4, message: expect.stringContaining('lane') }],
    });
    expect(process.exitCode).toBe(1);
  }

  clock.set(NEXT_MONTH);
  await expect(run('close-month')).rejects.toThrow('2030-01 waits for the uploads of bridge');
  expect(await run('gantry sync --dir @bridge')).toMatchObject({ sightings: 2, suspects: 4 });
  expect(readFileSync(join(dir, 'bridge/gantry.sqlite'), 'latin1')).not.toMatch(/"AB1|HONESTPLATE/);
  expect(await run('close-month 2030-01')).toMatchObject({ state: 'refunding', heard: 1 });
  expect(await run('wallet refund --wallet @car')).toMatchObject([{ refunded: 99, fined: 0 }]);

  const cases = await run('cases');
  expect(cases).toMatchObject([
    { kind: 'silent', state: 'review' },
    { kind: 'conflict', state: 'fined' },
  ]);
  const file = await run(`cases show ${cases[1].id}`);
  write('keys', await (await fetch(`${url}/v1/toll/keys`)).json());
  const [exhibit] = file.exhibits;
  const forged = Buffer.from(exhibit.second, 'base64');
  forged[forged.length - 1] ^= 1;
  for (const [change, proved] of [
    [{}, true],
    [{ second: exhibit.first }, false],
    [{ second: forged.toString('base64') }, false],
    [{ kid: '00'.repeat(32) }, false],
  ]) {
    write('case', { ...file, exhibits: [{ ...exhibit, ...change }] });
    expect(await run('cases verify @case @keys')).toMatchObject({ proved });
  }
  await run(`wallet dispute ${file.id} Stolen --wallet @car`);
  await run(`cases dismiss ${file.id}`);
  expect(await run('accounts')).toMatchObject([{ plate: 'AB1', balance: 5e6 - PRICE }]);
  expect(await run('rotate')).toMatchObject({ keysThrough: '2030-04' });
});

it('keeps what a `spot` gantry sees, for `reconcile`', async () => {
  const { dir, run } = await operator('--scheme spot --billing billed');
  await run('wallet buy --wallet @car');
  const roadside = await openRoadside(join(dir, 'bridge'));
  const token = readFileSync(join(dir, 'bridge/receiver.token'), 'utf8');
  const options = { host: '127.0.0.1', port: 0, token, log: createLogger('gantry') };
  const server = await listenAtRoadside(roadside, options);
  onTestFinished(() => server.close().then(roadside.close));
  const post = (body, given = token) =>
    remote(fetch, server.url, { token: given }).post(PASSAGE_ROUTE, body, z.any());

  const paid = { ...(await run(`wallet frame --wallet @car ${AT}`)), plate: 'AB1' };
  await expect(post(paid, 'wrong')).rejects.toEqual(refused('unauthorized'));
  expect(existsSync(join(dir, 'bridge/photos.csv'))).toBe(false);
  expect(await post(paid)).toEqual({ outcome: 'recorded' });
  await post({ time: paid.time + 290, heartbeat: true });
  await post({ time: paid.time + 300, plate: 'AB1', frames: [] });
  await post({ time: paid.time + 320, heartbeat: true });
  await run('reconcile --photos @bridge/photos.csv --heard @bridge/heard.csv');
  expect(await run('cases')).toMatchObject([
    { kind: 'unpaid', state: 'fined', time: paid.time + 300 },
  ]);
});

it('loses nothing when the server is killed during a sale or a refund', async () => {
  const town = await startModuleServer({
    time: START,
    speed: 0,
    config: () => ({ toll: { enabled: true, scheme: 'basic', billing: 'billed' } }),
    prepare: (context) => rotateKeys(openToll(context), core.newSigningKey(), 1),
  });
  onTestFinished(town.stop);
  const toll = openToll(town.context);
  const cars = [];
  for (const waitMs of process.env.BLINDTAB_FULL ? [0, 5, 10, 20, 30, 50, 80, 150] : [25]) {
    const spared = new Set(['keys', 'info', 'register', 'statement']);
    async function killing(url, init) {
      const route = url.split('/').at(-1);
      if (spared.has(route)) return fetch(url, init);
      spared.add(route);
      void fetch(url, init).catch(() => null);
      await sleep(waitMs);
      await town.server.stop('SIGKILL');
      await town.server.start();
      throw new Error('the reply is lost');
    }
    const car = await worldOf(toll, town.url).car(`P${waitMs}`, { fetch: killing });
    await car.buy();
    await car.frame(toll.seconds(), HERE);
    cars.push(car);
  }
  town.setTime(NEXT_MONTH);
  await closeMonth(toll, 720);
  for (const car of cars) {
    expect(await car.refund()).toMatchObject([{ issued: 100, refunded: 99 }]);
    expect((await car.statement()).balance).toBe(-PRICE);
  }
}, 300_000);

it('shows a month in which each cheat is caught, and nobody else', async () => {
  const scheme = process.env.BLINDTAB_FULL ? 'timed' : 'basic';
  const { status, stdout, stderr } = await blindtab(
    `demo toll --scheme ${scheme} --once --json`.split(' '),
  );
  expect(status, stderr).toBe(0);
  const { drivers } = JSON.parse(stdout);
  expect(drivers.map(({ cases }) => cases.join())).toEqual([
    '',
    '',
    'Sent no token',
    'Used one token twice',
    'Handed back a used token',
  ]);
  for (const { driven, toll, fines } of drivers.slice(0, 2)) {
    expect([toll, fines]).toEqual([driven * PRICE, 0]);
  }
}, 300_000);
