// What holds for the operator's folder of every fixture, whichever system wrote it.
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { isPassword } from '../../server/accounts/passwords.ts';
import { openContext } from '../../server/context.ts';
import { sqlitePath } from '../../server/store/open.ts';
import { testContext } from '../support/context.ts';
import { frozenWith, readJson, serveOperator, thaw, writeJson } from '../support/frozen.ts';

const NEWER = { code: 'unknown_version' };

const schemaOf = (store) =>
  store.selectFrom('sqlite_master').select(['name', 'sql']).orderBy('name').execute();

describe.each(frozenWith('operator/keys.json'))('%s', (name) => {
  test('migrates to the schema of a new database, so no released migration was edited', async () => {
    const old = await serveOperator(thaw(name));
    const fresh = await testContext({}, 'sqlite');
    expect(await schemaOf(old.context.store)).toEqual(await schemaOf(fresh.context.store));
  });

  test.each(['blindtab.json', 'keys.json'])('is refused with a newer %s', async (file) => {
    const dir = join(thaw(name), 'operator');
    writeJson(dir, file, { ...readJson(dir, file), version: 2 });
    await expect(openContext(dir)).rejects.toMatchObject(NEWER);
  });

  test('is refused once a newer release has migrated it', async () => {
    const dir = join(thaw(name), 'operator');
    new Database(sqlitePath(dir)).exec("insert into migrations values ('999-later')").close();
    await expect(openContext(dir)).rejects.toMatchObject(NEWER);
  });
});

test('a password that a newer release stored is refused as such', async () => {
  await expect(isPassword('any', 'scrypt-2$00$00')).rejects.toMatchObject(NEWER);
});
