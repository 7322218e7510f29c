import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { ROUTES } from '../../protocol/routes.ts';
import { closeContext, openContext } from '../../server/context.ts';
import { backUp, moveToPostgres, restore } from '../../server/operations/backup.ts';
import { withDump } from '../../server/store/dump.ts';
import { putFile } from '../../server/store/files.ts';
import { engineOf, sqlitePath } from '../../server/store/open.ts';
import { addRefusals, refusalCounts } from '../../server/store/refusals.ts';
import { testEpoch, viewsOf } from '../support/ballots.ts';
import { blindtab } from '../support/cli.ts';
import { ENGINES, emptyDatabase, replicaOf, testContext } from '../support/context.ts';
import { openDoor } from '../support/door.ts';
import { tempDir } from '../support/folders.ts';

/** Every row, in an order that does not depend on the engine. */
function rowsOf(store) {
  return withDump(store, async ({ pages }) => {
    const all = [];
    for await (const { table, rows } of pages)
      all.push(...rows.map((row) => JSON.stringify([table, row])));
    return all.sort();
  });
}

async function usedNetwork(engine) {
  const { context } = await testContext({}, engine);
  const epoch = await testEpoch(context);
  const door = await openDoor(context);
  const upload = await epoch.ballot({ entries: [viewsOf(2, 3)], bucket: { language: 'fr' } });
  const receipt = (await door.post(ROUTES.ballots, upload)).json;
  // More than one page, with numbers past 32 bits and text that needs escaping.
  const counts = Array.from({ length: 1100 }, (_, day) => ({
    day,
    reason: 'é"\n',
    uploads: 2 ** 40,
  }));
  await addRefusals(context.store, counts);
  return { context, epoch, upload, receipt, file: join(tempDir(), 'backup') };
}

it.each([ENGINES, ENGINES.toReversed()])('restores a backup of %s on %s', async (from, to) => {
  const { context, epoch, upload, receipt, file } = await usedNetwork(from);
  const { rows } = await backUp(context, file);
  expect(statSync(file).mode & 0o777).toBe(0o600);

  const dir = join(tempDir(), 'restored');
  const url = to === 'postgres' ? await emptyDatabase() : undefined;
  expect(await restore(file, dir, url)).toEqual({ rows, time: context.now() });
  const restored = await replicaOf({ dir, now: context.now });
  expect(engineOf(restored.store)).toBe(to);
  expect(await rowsOf(restored.store)).toEqual(await rowsOf(context.store));

  const door = await openDoor(restored);
  expect((await door.post(ROUTES.ballots, upload)).json).toEqual(receipt);
  expect(await door.cast(await epoch.ballot())).toBe('ok');
  expect(await epoch.views(restored.store)).toEqual([1, 0, 3, 0]);
});

it.each(ENGINES)('shows one moment of %s while another process writes', async (engine) => {
  const { context } = await testContext({}, engine);
  const writer = await replicaOf(context);
  await putFile(context.store, Uint8Array.of(1));
  const tables = await withDump(context.store, async ({ pages }) => {
    const seen = [];
    for await (const { table } of pages) {
      seen.push(table);
      await addRefusals(writer.store, [{ day: 1, reason: 'busy', uploads: 1 }]);
    }
    return seen;
  });
  expect(tables).toContain('files');
  expect(tables).not.toContain('refusals');
  expect(await refusalCounts(context.store)).toHaveLength(1);
});

it('refuses a damaged or newer backup, leaves nothing behind, and overwrites nothing', async () => {
  const { context, file } = await usedNetwork('postgres');
  await backUp(context, file);
  const bytes = readFileSync(file);
  const edited = (from, to) => gzipSync(`${gunzipSync(bytes)}`.replace(from, to));
  const dir = tempDir();
  const codeOf = (work) => work.then(() => 'ok').catch(({ code }) => code);
  for (const [code, damaged] of [
    ['bad_backup', bytes.subarray(0, -100)],
    ['bad_backup', Buffer.from(bytes).fill(bytes.at(-6) ^ 1, bytes.length - 6, bytes.length - 5)],
    ['bad_backup', edited('{"end":true}\n', '')],
    ['bad_backup', 'some text'],
    ['unknown_version', edited('"version":1', '"version":2')],
    ['unknown_version', edited('001-files', '999-future')],
  ]) {
    writeFileSync(`${file}.bad`, damaged);
    expect(await codeOf(restore(`${file}.bad`, dir))).toBe(code);
  }
  expect(await codeOf(restore(`${file}.missing`, dir))).toBe('not_found');
  expect(await codeOf(restore(file, dir, context.config.database.url))).toBe('conflict');
  expect(await codeOf(restore(file, dir))).toBe('ok');
  expect(await codeOf(restore(file, dir))).toBe('conflict');
  expect(await codeOf(backUp(context, file))).toBe('conflict');
  expect(await codeOf(backUp(context, join(dir, 'no', 'folder')))).toBe('bad_request');
});

it('moves from SQLite to PostgreSQL, but not under a running server', async () => {
  const { context, epoch } = await usedNetwork('sqlite');
  const [url, before] = [await emptyDatabase(), await rowsOf(context.store)];
  const move = async () => {
    const mover = await openContext(context.dir);
    return moveToPostgres(mover, url).finally(() => closeContext(mover));
  };
  await expect(move()).rejects.toThrow('stop every server');
  await closeContext(context);
  await move();

  const moved = await replicaOf(context);
  expect(await rowsOf(moved.store)).toEqual(before);
  expect(await epoch.views(moved.store)).toEqual([0, 0, 3, 0]);
  expect(existsSync(sqlitePath(context.dir))).toBe(false);
});

it('backs up and restores from the command line, and says what is lost', async () => {
  const { context, file } = await usedNetwork('sqlite');
  const made = await blindtab(['backup', file, '--dir', context.dir, '--json']);
  const restored = await blindtab(['restore', file, '--dir', tempDir()]);
  expect(restored.status).toBe(0);
  expect(restored.stdout).toContain(`Copied ${JSON.parse(made.stdout).rows} rows`);
  expect(restored.stdout).toContain('Ballots acknowledged since are lost');
});
