import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import * as core from '#core/node.js';
import { pinnedDirectory } from '../../apps/shared/pinned-directory.ts';
import { memoryShelf, saved } from '../../apps/shared/saved.ts';
import { toHex, toUtf8 } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import { LINK, MAX_CHAIN_BYTES, openDirectory } from '../../protocol/key-directory.ts';
import { remote, retry } from '../../protocol/remote.ts';
import { documentId, signDocument } from '../../protocol/signed.ts';
import { readConfig } from '../../server/config.ts';
import { folderShelf } from '../../server/modules/cli/folder-shelf.ts';
import { updateMirror } from '../../server/modules/cli/mirror.ts';
import { ensureRootKey, signWithRoot } from '../../server/modules/cli/root-key.ts';
import { switchOn, withModule } from '../../server/modules/cli/switch.ts';
import { directoryReader, publishKeys, readChain } from '../../server/modules/key-directory.ts';
import { getSecret } from '../../server/modules/secrets.ts';
import { serve } from '../../server/serve.ts';
import { withDump } from '../../server/store/dump.ts';
import { ENGINES, testContext } from '../support/context.ts';
import { tempDir } from '../support/folders.ts';
import { refused } from '../support/refused.ts';

const kind = {
  module: 'toll',
  terms: z.object({ month: z.int(), key: z.string() }),
  kidOf: (terms) => toHex(core.sha256(toUtf8(JSON.stringify(terms)))),
  slotOf: ({ month }) => `month ${month}`,
};
const root = core.newSigningKey();
const rootKey = toHex(core.signingPublicKey(root));
const [a, b, c] = [1, 1, 2].map((month, index) => ({ month, key: `key ${index}` }));

function chainOf(changes, secret = root) {
  const links = [];
  for (const change of changes) {
    const previous = links.length > 0 ? documentId(core, links.at(-1).body) : null;
    const link = { version: 1, module: 'toll', previous, revoke: [], add: [], ...change };
    links.push(signDocument(core, LINK, link, secret));
  }
  return { version: 1, links };
}

describe('a key directory', () => {
  const open = (chain) => openDirectory(core, kind, chain, rootKey);
  const whole = chainOf([{ add: [a] }, {}, { add: [c] }]);
  const respelt = chainOf([{ add: [{ month: 1, key: '\ufffd' }] }]);
  respelt.links[0].body = respelt.links[0].body.replace('\ufffd', '\ud800');

  it.each([
    ['another signer', chainOf([{ add: [a] }], core.newSigningKey()), 'bad_signature'],
    ['a missing link', { version: 1, links: whole.links.toSpliced(1, 1) }, 'bad_directory'],
    ['a second text for one signature', respelt, 'bad_signature'],
    ["another module's chain", chainOf([{ module: 'cash' }]), 'bad_directory'],
    ['two keys for one slot', chainOf([{ add: [a] }, { add: [b] }]), 'forked_directory'],
    [
      'a revoked key listed again',
      chainOf([{ add: [a] }, { revoke: [kind.kidOf(a)], add: [a] }]),
      'forked_directory',
    ],
  ])('refuses %s', (_name, chain, code) => {
    expect(() => open(chain)).toThrow(refused(code));
  });

  it.each(ENGINES)('grows by its root key alone, with wrapped secrets, on %s', async (engine) => {
    const { context } = await testContext({}, engine);
    const read = directoryReader(kind);
    const secret = toUtf8('the issuing secret');
    const publish = (change, key = root) => publishKeys(context, kind, key, change);
    await publish({ add: [{ terms: a, secret }] });
    expect((await read(context.store)).keys.size).toBe(1);

    await expect(publish({ add: [{ terms: b, secret }] })).rejects.toThrow('two keys for month 1');
    await expect(publish({}, core.newSigningKey())).rejects.toThrow('not the root key');
    await expect(publish({ revoke: [kind.kidOf(c)] })).rejects.toThrow('no listed key');
    const huge = { month: 3, key: 'x'.repeat(MAX_CHAIN_BYTES) };
    await expect(publish({ add: [{ terms: huge, secret }] })).rejects.toThrow('is full');
    await publish({ revoke: [kind.kidOf(a)], add: [{ terms: b, secret }] });
    const { keys } = await read(context.store);
    expect([...keys.values()].map(({ revoked }) => revoked)).toEqual([true, false]);
    expect((await readChain(context.store, 'toll')).links).toHaveLength(2);

    expect(toHex(await getSecret(context, 'toll', kind.kidOf(b)))).toBe(toHex(secret));
    const rows = await context.store.selectFrom('secrets').select('wrapped').execute();
    expect(rows.map(({ wrapped }) => toHex(wrapped)).join()).not.toContain(toHex(secret));
  });
});

it('a root key signs nothing on a store that has lost one of its links', async () => {
  const { context } = await testContext();
  const add = (terms) =>
    signWithRoot(context, 'toll', context, (secret) =>
      publishKeys(context, kind, secret, { add: [{ terms, secret }] }),
    );
  await ensureRootKey('toll', context);
  await add(a);
  await add(c);
  await context.store.deleteFrom('key_links').where('serial', '=', 1).execute();
  await expect(add({ month: 3, key: 'new' })).rejects.toThrow('would fork the directory');
  expect((await readChain(context.store, 'toll')).links).toHaveLength(1);
});

describe("an app's copy of it", () => {
  const MIRROR = 'http://mirror.test/keys.json';
  function app(served) {
    const fetch = async (url) =>
      Response.json(await (url === MIRROR ? served.mirror : served.server));
    return pinnedDirectory({ core, kind, shelf: memoryShelf(), fetch, server: 'http://toll.test' });
  }

  it('pins the first root key, and keeps the longer chain', async () => {
    const served = { server: chainOf([{ add: [a] }, { add: [c] }]) };
    const directory = app(served);
    await directory.refresh();
    served.server = chainOf([{ add: [a] }]);
    expect((await directory.refresh()).keys.size).toBe(2);
    served.server = chainOf([{ add: [b] }], core.newSigningKey());
    await expect(directory.refresh()).rejects.toEqual(refused('bad_signature'));
    expect((await directory.current()).rootKey).toBe(rootKey);
  });

  it('pins no key from an unsigned chain, and refuses a second pin', async () => {
    const deps = { core, kind, shelf: memoryShelf(), fetch, server: 'http://toll.test' };
    const chain = chainOf([{ add: [a] }]);
    const unsigned = { version: 1, links: [{ ...chain.links[0], signatures: [] }] };
    await expect(pinnedDirectory(deps).adopt(unsigned)).rejects.toEqual(refused('bad_signature'));
    await pinnedDirectory(deps).adopt(chain);
    const other = pinnedDirectory({ ...deps, rootKey: '00'.repeat(32) });
    await expect(other.current()).rejects.toEqual(refused('conflict', rootKey));
  });

  it.each(['server', 'mirror'])('stops for good when the %s shows a fork', async (who) => {
    const [honest, fork] = [chainOf([{ add: [a] }]), chainOf([{ add: [b] }])];
    const served = { server: honest, mirror: honest };
    const directory = app(served);
    await directory.setMirror(MIRROR);
    served[who] = fork;
    await expect(directory.refresh()).rejects.toEqual(refused('forked_directory'));
    served[who] = honest;
    await expect(directory.refresh()).rejects.toEqual(refused('forked_directory'));
    expect(await directory.state()).toMatchObject({ chain: honest, fork });
  });

  it('uses a new key only once the mirror has it, and ignores a lying mirror', async () => {
    const served = {
      server: chainOf([{ add: [a] }, { add: [c] }]),
      mirror: chainOf([{ add: [a] }]),
    };
    const directory = app(served);
    await directory.setMirror(MIRROR);
    served.mirror = chainOf([{ add: [b] }, {}], core.newSigningKey());
    expect((await directory.refresh()).keys.size).toBe(1);
    served.mirror = chainOf([{ module: 'cash' }]);
    expect((await directory.refresh()).keys.size).toBe(1);
    served.mirror = served.server;
    expect((await directory.refresh()).keys.size).toBe(2);
  });

  it('does not go back to a mirror that was dropped while it answered', async () => {
    const chain = chainOf([{ add: [a] }]);
    const served = { server: chain, mirror: chain };
    const directory = app(served);
    await directory.setMirror(MIRROR);
    Object.defineProperty(served, 'mirror', {
      get: () => directory.setMirror(null).then(() => chain),
    });
    await directory.refresh();
    expect((await directory.state()).mirror).toBeNull();
  });

  it('is mirrored until it forks', async () => {
    const file = join(tempDir(), 'keys.json');
    const show = (chain) => vi.stubGlobal('fetch', async () => Response.json(chain));
    onTestFinished(() => vi.unstubAllGlobals());
    const longer = chainOf([{ add: [a] }, { add: [c] }]);
    for (const chain of [chainOf([{ add: [a] }]), longer, chainOf([{ add: [a] }])]) {
      show(chain);
      await updateMirror('toll', 'http://toll.test', file);
    }
    show(chainOf([{ module: 'cash' }]));
    await expect(updateMirror('cash', 'http://toll.test', file)).rejects.toThrow('is for toll');
    show(chainOf([{ add: [b] }], core.newSigningKey()));
    await expect(updateMirror('toll', 'http://toll.test', file)).rejects.toThrow('pinned root');
    show(chainOf([{ add: [b] }]));
    await expect(updateMirror('toll', 'http://toll.test', file)).rejects.toThrow('two histories');
    expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual(longer);
    expect(existsSync(`${file}.fork`)).toBe(true);
  });
});

describe('saved state', () => {
  const schema = z.object({ version: z.literal(1), count: z.int() });
  const counter = (dir) =>
    saved(folderShelf(dir), 'count', schema, () => ({ version: 1, count: 0 }));

  it('loses no change between two users of a folder, and keeps none that failed', async () => {
    const dir = tempDir();
    const add = async (state) => {
      const { count } = state;
      await sleep(5);
      state.count = count + 1;
    };
    await Promise.all([1, 2, 3, 4].map(() => counter(dir).update(add)));
    const failing = (state) => add(state).then(() => Promise.reject(new Error('no')));
    await expect(counter(dir).update(failing)).rejects.toThrow('no');
    const unreadable = (state) => Object.assign(state, { count: Number.NaN });
    await expect(counter(dir).update(unreadable)).rejects.toEqual(refused('bad_encoding'));
    expect((await counter(dir).read()).count).toBe(4);
  });

  it('leaves a newer format as it is', async () => {
    const dir = tempDir();
    writeFileSync(join(dir, 'count.json'), '{"version":2}');
    await expect(counter(dir).update(() => {})).rejects.toEqual(refused('unknown_version'));
    expect(readFileSync(join(dir, 'count.json'), 'utf8')).toBe('{"version":2}');
  });
});

describe('a call to a service', () => {
  it('reads no more than its limit', async () => {
    const server = remote(async () => new Response('x'.repeat(11)), 'http://toll.test');
    expect(await server.bytes('/', 11)).toHaveLength(11);
    await expect(server.bytes('/', 10)).rejects.toEqual(refused('bad_reply'));
  });

  it.each([
    ['unreachable', 3],
    ['conflict', 1],
    ['rate_limited', 1, 3600],
  ])('that fails as %s is made %i times', async (code, times, retryAfter = undefined) => {
    const send = vi.fn(() => Promise.reject(new Refusal(code, 'no', retryAfter)));
    await expect(retry(send, 3, 1)).rejects.toEqual(refused(code));
    expect(send).toHaveBeenCalledTimes(times);
  });
});

describe('the switch', () => {
  it('is on only after a start that succeeded', async () => {
    const dir = tempDir();
    await expect(withModule(dir, 'toll', async () => {})).rejects.toThrow('`blindtab toll init`');
    const failing = () => Promise.reject(new Error('no'));
    await expect(switchOn(dir, 'toll', {}, failing)).rejects.toThrow('no');
    await expect(withModule(dir, 'toll', async () => {})).rejects.toThrow('has toll off');
    await switchOn(dir, 'toll', {}, async () => {});
    expect(statSync(join(dir, 'blindtab.sqlite')).mode & 0o077).toBe(0);
    expect(await readConfig(dir)).toMatchObject({
      toll: { enabled: true },
      ads: { enabled: false },
    });
    await expect(switchOn(dir, 'toll', {}, async () => {})).rejects.toThrow('already has toll on');
  });

  it('serves no route or page of what is off', async () => {
    const { context } = await testContext({ ads: { enabled: false } });
    const server = await serve(context);
    onTestFinished(() => server.close());
    const paths = ['/healthz', '/console/', '/v1/directory', '/v1/cash/keys', '/wallet/'];
    const replies = await Promise.all(paths.map((path) => fetch(server.url + path)));
    expect(replies.map(({ status }) => status)).toEqual([200, 404, 404, 404, 404]);
  });
});

it('a backup has every row of a table without rowids', async () => {
  const { store } = (await testContext({}, 'sqlite')).context;
  await sql`create table pairs (a blob, b integer, primary key (a, b)) without rowid`.execute(
    store,
  );
  await sql`with recursive n(i) as (select 1 union all select i + 1 from n where i < 1200)
    insert into pairs select cast(i % 7 as blob), i from n`.execute(store);
  const seen = await withDump(store, async ({ pages }) => {
    const rows = [];
    for await (const page of pages) if (page.table === 'pairs') rows.push(...page.rows);
    return rows;
  });
  expect([seen.length, new Set(seen.map(({ b }) => b)).size]).toEqual([1200, 1200]);
});
