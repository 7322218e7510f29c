// Everything that release 0.1 of the tolls stored or sent must go on working.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { memoryShelf } from '../../apps/shared/saved.ts';
import { createGantry } from '../../apps/toll/gantry.ts';
import { createWallet } from '../../apps/toll/wallet.ts';
import { toBase64 } from '../../protocol/bytes.ts';
import { core } from '../../server/modules/toll/core.ts';
import { closeMonth } from '../../server/modules/toll/months.ts';
import { openToll } from '../../server/modules/toll/toll.ts';
import { openGantryFile } from '../../server/store/toll/gantry-file.ts';
import {
  freeze,
  IS_FREEZING,
  keepOperator,
  readJson,
  recording,
  resend,
  serveOperator,
  thaw,
  writeJson,
} from '../support/frozen.ts';
import { refused } from '../support/refused.ts';
import { FINE, HERE, PRICE, testToll } from '../toll/support.ts';

const FIXTURE = 'toll-0.1';
const NEWER = refused('unknown_version');

test.runIf(IS_FREEZING)('write the fixture', () =>
  freeze(FIXTURE, async (dir) => {
    const t = await testToll({ scheme: 'basic' });
    const [wire, device] = [[], new Map()];
    const store = openGantryFile(join(dir, 'gantry.sqlite'));
    const gantry = await t.gantry('bridge', HERE, { store, fetch: recording(wire) });
    const car = await t.driver('CAR', { shelf: memoryShelf(device), fetch: recording(wire) });
    writeJson(dir, 'unspent.json', [...device]);
    await gantry.pass(await t.passage(car));
    await gantry.pass({ plate: 'CAR', frames: [] });
    await gantry.sync();
    await car.dispute((await car.statement()).cases[0].id, 'Towed');
    await gantry.pass({ plate: 'CAR', lane: 1, frames: [] });
    store.close();
    writeFileSync(join(dir, 'backup.json'), await car.backup());
    writeJson(dir, 'gantry.json', gantry.identity);
    writeJson(dir, 'wallet.json', [...device]);
    writeJson(dir, 'wire.json', wire);
    await keepOperator(dir, t.context);
  }),
);

async function reopen() {
  const dir = thaw(FIXTURE);
  const { context, clock, url } = await serveOperator(dir);
  const deps = { core, fetch, now: context.now, server: url };
  const wallet = (texts = []) => createWallet({ ...deps, shelf: memoryShelf(new Map(texts)) });
  return { dir, clock, url, deps, wallet, toll: openToll(context) };
}

test('a wallet, a gantry and an operator finish their month', async () => {
  const { dir, clock, url, deps, wallet, toll } = await reopen();
  const store = openGantryFile(join(dir, 'gantry.sqlite'));
  onTestFinished(store.close);
  const identity = { ...readJson(dir, 'gantry.json'), server: url };
  const gantry = createGantry({
    ...deps,
    identity,
    store,
    shelf: memoryShelf(),
    timeoutMs: 30_000,
  });
  expect(await gantry.sync()).toMatchObject({ suspects: 1 });

  clock.time += 60_000;
  const pass = async (car) =>
    gantry.pass({ frames: [toBase64(await car.frame(toll.seconds(), HERE))] });
  const car = wallet(readJson(dir, 'wallet.json'));
  expect(await pass(car)).toBe('ok');
  expect(await pass(wallet(readJson(dir, 'unspent.json')))).toBe('conflict');

  clock.time = Date.parse('2030-02-02');
  await gantry.sync();
  await closeMonth(toll, 720);
  expect(await car.refund()).toMatchObject([{ refunded: 10, fined: 0 }]);
  expect((await car.statement()).balance).toBe(-2 * PRICE - 2 * FINE);
});

test('old requests are understood, and an old backup restores', async () => {
  const { dir, url, wallet } = await reopen();
  for (const exchange of readJson(dir, 'wire.json').filter(({ path }) => !/batches/.test(path))) {
    const { status, reply } = await resend(url, exchange);
    expect(status, exchange.path).toBe(200);
    if (/issue|check|keys/.test(exchange.path)) expect(reply).toEqual(exchange.reply);
  }
  const restored = wallet();
  await restored.restore(readFileSync(join(dir, 'backup.json'), 'utf8'));
  expect((await restored.view()).keys[0]).toMatchObject({ held: 12, left: 10 });
});

test('a newer wallet, backup or gantry file is refused', async () => {
  const { dir, wallet } = await reopen();
  const raise = (text) => text.replace('"version":1', '"version":2');
  const newer = wallet(readJson(dir, 'wallet.json').map(([name, text]) => [name, raise(text)]));
  await expect(newer.statement()).rejects.toEqual(NEWER);
  await expect(
    wallet().restore(raise(readFileSync(join(dir, 'backup.json'), 'utf8'))),
  ).rejects.toEqual(NEWER);
  new Database(join(dir, 'gantry.sqlite')).exec('pragma user_version = 2').close();
  expect(() => openGantryFile(join(dir, 'gantry.sqlite'))).toThrow(NEWER);
});
