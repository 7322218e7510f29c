// Backing a network up, bringing it back, and moving it from SQLite to PostgreSQL.
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm } from 'node:fs/promises';
import { writePrivateFile } from '../../host/files.ts';
import { Refusal } from '../../protocol/errors.ts';
import { parse, parseJson } from '../../protocol/parse.ts';
import { Config, configPath, readConfig, writeConfig } from '../config.ts';
import type { Context } from '../context.ts';
import { keysPath } from '../keys.ts';
import { type Dump, loadDump, withDump } from '../store/dump.ts';
import { connect, engineOf, sqlitePath } from '../store/open.ts';
import { lockOutOthers } from '../store/sqlite.ts';
import { withBackup, writeBackup } from './backup-file.ts';

export interface Copied {
  /** The moment that the copy shows. */
  time: number;
  rows: number;
}

/** Settings, keys and every row as of one moment. Servers may keep running. */
export async function backUp({ dir, store, now }: Context, path: string): Promise<Copied> {
  const settings = await readFile(configPath(dir), 'utf8');
  const keys = await readFile(keysPath(dir), 'utf8');
  const time = now();
  const rows = await withDump(store, ({ migrations, pages }) => {
    const header = {
      version: 1,
      kind: 'blindtab backup',
      time,
      settings,
      keys,
      migrations,
    } as const;
    return writeBackup(path, header, pages);
  });
  return { time, rows };
}

/**
 * Makes a new folder from a backup, on SQLite or in the empty database at `url`. It never uses the
 * database that the backup names, which may still be live.
 */
export async function restore(path: string, dir: string, url?: string): Promise<Copied> {
  if ([configPath, keysPath, sqlitePath].some((file) => existsSync(file(dir)))) {
    throw new Refusal('conflict', `${dir} already holds a network; restore into a new folder`);
  }
  return withBackup(path, async ({ time, settings, keys, migrations }, pages) => {
    const config = withDatabase(parseJson(Config, settings, 'its settings', 'bad_backup'), url);
    await mkdir(dir, { recursive: true, mode: 0o700 });
    const rows = await load(dir, config, { migrations, pages }).catch(async (error) => {
      await rm(sqlitePath(dir), { force: true });
      throw error;
    });
    await writePrivateFile(keysPath(dir), keys);
    await writeConfig(dir, config);
    return { time, rows };
  });
}

/** Copies the SQLite store into the empty database at `url`, and points the settings there. */
export async function moveToPostgres({ dir, store, now }: Context, url: string): Promise<Copied> {
  if (engineOf(store) !== 'sqlite') {
    throw new Refusal('conflict', 'this network is already on PostgreSQL');
  }
  const config = withDatabase(await readConfig(dir), url);
  // A server left running would go on giving receipts for ballots that the copy lacks.
  if (!(await lockOutOthers(store))) {
    throw new Refusal('conflict', 'stop every server and worker of this network first');
  }
  const rows = await withDump(store, (dump) => load(dir, config, dump));
  await writeConfig(dir, config);
  await rename(sqlitePath(dir), `${sqlitePath(dir)}.moved`);
  return { time: now(), rows };
}

function withDatabase(config: Config, url: string | undefined): Config {
  const changed = { ...config, database: { ...config.database, url } };
  return parse(Config, changed, 'the settings', 'bad_config');
}

async function load(dir: string, { database }: Config, dump: Dump): Promise<number> {
  const target = await connect(dir, database);
  try {
    return await loadDump(target, dump);
  } finally {
    await target.destroy();
  }
}
