// What a release wrote, kept in tests/release/frozen so that every later one must still read it.
// The keys in it were made for these tests and guard nothing.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync, gzipSync } from 'node:zlib';
import { sql } from 'kysely';
import { onTestFinished } from 'vitest';
import { configPath } from '../../server/config.ts';
import { keysPath } from '../../server/keys.ts';
import { serve } from '../../server/serve.ts';
import { sqlitePath } from '../../server/store/open.ts';
import { replicaOf } from './context.ts';
import { tempDir } from './folders.ts';

const FROZEN = fileURLToPath(new URL('../release/frozen', import.meta.url));

export const IS_FREEZING = Boolean(process.env.BLINDTAB_FREEZE);

function copyTree(from, to, rename, convert) {
  for (const entry of readdirSync(from, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const source = join(entry.parentPath, entry.name);
    const target = join(to, rename(relative(from, source)));
    mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
    writeFileSync(target, convert(readFileSync(source)), { mode: 0o600 });
  }
}

/** Keeps what `write` puts in a folder as the fixture `name`, such as `ads-0.1`. */
export async function freeze(name, write) {
  const dir = tempDir();
  await write(dir);
  rmSync(join(FROZEN, name), { recursive: true, force: true });
  copyTree(dir, join(FROZEN, name), (path) => `${path}.gz`, gzipSync);
}

/** A private copy of a fixture, which goes when the test ends. */
export function thaw(name) {
  const dir = tempDir();
  copyTree(join(FROZEN, name), dir, (path) => path.replace(/\.gz$/, ''), gunzipSync);
  return dir;
}

/** The fixtures that hold this file. */
export function frozenWith(file) {
  return readdirSync(FROZEN).filter((name) => existsSync(join(FROZEN, name, `${file}.gz`)));
}

export function writeJson(dir, name, value) {
  const withBytes = function (key, json) {
    const own = this[key];
    return own instanceof Uint8Array ? { $bytes: Buffer.from(own).toString('base64') } : json;
  };
  writeFileSync(join(dir, name), JSON.stringify(value, withBytes));
}

export function readJson(dir, name) {
  const withBytes = (_key, value) =>
    value?.$bytes === undefined ? value : new Uint8Array(Buffer.from(value.$bytes, 'base64'));
  return JSON.parse(readFileSync(join(dir, name), 'utf8'), withBytes);
}

/** Copies a SQLite network's settings, keys and database to `operator/`, and notes the time. */
export async function keepOperator(dir, context) {
  const folder = join(dir, 'operator');
  mkdirSync(folder);
  for (const path of [configPath, keysPath]) {
    writeFileSync(path(folder), readFileSync(path(context.dir)));
  }
  await sql`vacuum into ${sqlitePath(folder)}`.execute(context.store);
  writeJson(dir, 'time.json', context.now());
}

/** Serves a thawed fixture's `operator/` in this process, at the time at which it was kept. */
export async function serveOperator(dir) {
  const clock = { time: readJson(dir, 'time.json') };
  const context = await replicaOf({ dir: join(dir, 'operator'), now: () => clock.time });
  const { url, close } = await serve(context, { jobs: false });
  onTestFinished(close);
  return { context, clock, url, fetch: fetchFrom(url) };
}

/** A `fetch` that goes to `url`, whichever address a frozen app remembers. */
export function fetchFrom(url) {
  return (address, init) => {
    const { pathname, search } = new URL(address);
    return fetch(url + pathname + search, init);
  };
}

/** A `fetch` that adds each request and its reply to `exchanges`, which belong in `wire.json`. */
export function recording(exchanges, inner = fetch) {
  return async (address, init = {}) => {
    const { pathname, search } = new URL(address);
    const response = await inner(address, init);
    exchanges.push({
      method: init.method ?? 'GET',
      path: pathname + search,
      headers: Object.fromEntries(new Headers(init.headers)),
      body: init.body ? new Uint8Array(await new Response(init.body).arrayBuffer()) : undefined,
      status: response.status,
      reply: new Uint8Array(await response.clone().arrayBuffer()),
    });
    return response;
  };
}

/** Sends a recorded request again. */
export async function resend(url, { method, path, headers, body }) {
  const response = await fetch(url + path, { method, headers, body });
  return { status: response.status, reply: new Uint8Array(await response.arrayBuffer()) };
}
