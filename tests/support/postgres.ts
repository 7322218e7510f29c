// A PostgreSQL of the tests' own, on loopback, in a temporary folder.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import pg from 'pg';
import { freePort } from '../../demo/processes.ts';
import { postgresFolder } from '../../scripts/lib/servers.mjs';

/** PostgreSQL refuses to run as root, so root runs it as `nobody`. */
function unprivileged() {
  if (process.getuid() !== 0) return {};
  const id = (flag) => Number(execFileSync('id', [flag, 'nobody']));
  return { uid: id('-u'), gid: id('-g') };
}

export async function startPostgres({ fsync = false } = {}) {
  const programs = postgresFolder();
  if (!programs) throw new Error('PostgreSQL is missing; `npm test` installs it');
  const user = unprivileged();
  const dir = mkdtempSync(join(tmpdir(), 'blindtab-postgres-'));
  const password = randomBytes(16).toString('hex');
  writeFileSync(join(dir, 'password'), password);
  if (user.uid) chownSync(dir, user.uid, user.gid);
  const options = { ...user, cwd: dir, env: { ...process.env, LC_ALL: 'C' } };
  const init = '-D data -U blindtab -A password --pwfile password -E UTF8 --no-sync';
  await promisify(execFile)(join(programs, 'initdb'), init.split(' '), options);

  const port = await freePort();
  const urlOf = (database) => `postgres://blindtab:${password}@127.0.0.1:${port}/${database}`;
  const settings = {
    port,
    listen_addresses: '127.0.0.1',
    unix_socket_directories: '',
    fsync: fsync ? 'on' : 'off',
    log_min_messages: 'log',
  };
  const flags = Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
  let server = null;
  let databases = 0;

  async function query(text) {
    const client = new pg.Client(urlOf('postgres')).on('error', () => {});
    await client.connect();
    await client.query(text).finally(() => client.end());
  }

  async function start() {
    let log = '';
    const isRunning = () => server?.exitCode === null && server.signalCode === null;
    for (let tries = 0; tries < 600; tries++) {
      // After a kill, a new server exits until the old one's children have noticed.
      if (!isRunning()) {
        const stdio = ['ignore', 'ignore', 'pipe'];
        server = spawn(join(programs, 'postgres'), ['-D', 'data', ...flags], { ...options, stdio });
        server.stderr.on('data', (text) => {
          log = `${log}${text}`.slice(-2000);
        });
      }
      const answers = await query('select 1').then(
        () => true,
        () => false,
      );
      if (answers) return;
      await delay(100);
    }
    throw new Error(`PostgreSQL did not start:\n${log}`);
  }

  /** On SIGQUIT every process exits at once, unsaved, and the next start recovers from the log. */
  async function crash(signal = 'SIGQUIT') {
    if (server.kill(signal)) await once(server, 'exit');
  }

  await start();
  return {
    start,
    crash,
    /** The URL of a new, empty database. */
    async createDatabase() {
      const name = `test${databases++}`;
      await query(`create database ${name}`);
      return urlOf(name);
    },
    async stop() {
      await crash();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
