// A stand-in for the server's public routes, and a PIR server that follows it.
import { randomBytes } from 'node:crypto';
import { pino } from 'pino';
import { expect, onTestFinished } from 'vitest';
import * as core from '#core/node.js';
import { answerProblems, createApp, listen } from '../../host/http.ts';
import { servePir } from '../../pir-server/service.ts';
import { concat, fromHex, toHex } from '../../protocol/bytes.ts';
import { CATALOG } from '../../protocol/catalog.ts';
import { Refusal } from '../../protocol/errors.ts';
import { encodePages } from '../../protocol/pages.ts';
import { encodeJson } from '../../protocol/parse.ts';
import { PIR_ROUTES } from '../../protocol/pir.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { signDocument } from '../../protocol/signed.ts';

export const ONE_GROUP = { shardSize: 128, symbols: 128, blocks: 1 };
export const TWO_GROUPS = { shardSize: 256, symbols: 256, blocks: 2 };
const silent = pino({ level: 'silent' });
const SEED = new Uint8Array(32).fill(7);

export function ad(shard, index, text) {
  return { shard, index, bytes: Buffer.from(text) };
}

export async function standIn() {
  const files = new Map();
  const editions = new Map();
  const held = new Map();
  const server = { url: '', files, editions, downloads: [], down: false, publish, hold };

  const app = createApp();
  app.get(ROUTES.directory, (_request, response) => {
    if (server.down) return response.status(502).send('Bad Gateway');
    if (editions.size === 0) throw new Refusal('not_ready', 'no catalog is in force');
    response.json({
      version: 1,
      manifest: '00'.repeat(32),
      editions: [...editions].map(([edition, catalog]) => ({
        edition,
        catalog,
        countries: [],
        languages: [],
      })),
      country: null,
    });
  });
  app.get(`${ROUTES.files}/:hash`, async ({ params: { hash } }, response) => {
    server.downloads.push(hash);
    await held.get(hash);
    if (!files.has(hash)) throw new Refusal('not_found', 'there is no such file');
    response.end(files.get(hash));
  });
  answerProblems(app, silent);
  const listening = await listen(app, '127.0.0.1', 0);
  onTestFinished(() => listening.close());
  server.url = listening.url;
  return server;

  function put(bytes) {
    const hash = toHex(core.sha256(bytes));
    files.set(hash, bytes);
    return hash;
  }

  /** Delays a file's download until the returned function is called. */
  function hold(hash) {
    let release = () => {};
    held.set(
      hash,
      new Promise((resolve) => {
        release = resolve;
      }),
    );
    onTestFinished(() => release());
    return release;
  }

  /** Lists a catalog of these ads, two to a pack. `alter` may change it before it is signed. */
  async function publish(params, ads, { edition = 0, alter = () => {} } = {}) {
    const { groups, shardsPerGroup } = core.pirShape(params);
    const masks = [];
    for (let group = 0; group < groups; group++) {
      const records = ads.filter(({ shard }) => Math.floor(shard / shardsPerGroup) === group);
      masks.push(await core.pirMask(params, group, SEED, records));
    }
    const packs = [];
    for (let first = 0; first < ads.length; first += 2) {
      const bytes = concat(ads.slice(first, first + 2).map(({ bytes }) => bytes));
      packs.push({ file: put(bytes), length: bytes.length });
    }
    const id = () => toHex(randomBytes(8));
    const catalog = {
      version: 1,
      manifest: '00'.repeat(32),
      edition,
      serial: 1,
      previous: null,
      published: 0,
      lastDay: 30_000,
      delivery: {
        mode: 'pir',
        params,
        groups: masks.map((mask) => ({ seed: toHex(SEED), mask: put(mask) })),
      },
      packs,
      taxonomy: null,
      ads: ads.map(({ shard, index, bytes }, slot) => ({
        id: id(),
        campaign: id(),
        advertiser: id(),
        targeting: {},
        weight: 1,
        rate: 1,
        slot,
        creative: {
          sha256: toHex(core.sha256(bytes)),
          length: bytes.length,
          pack: Math.floor(slot / 2),
          offset: slot % 2 === 0 ? 0 : ads[slot - 1].bytes.length,
          record: { shard, index },
        },
      })),
    };
    alter(catalog);
    const pages = encodePages(catalog.ads).map((bytes) => ({
      file: put(bytes),
      length: bytes.length,
    }));
    const body = { ...catalog, ads: undefined, pages };
    const hash = put(encodeJson(signDocument(core, CATALOG, body, core.newSigningKey())));
    editions.set(edition, hash);
    return {
      hash,
      pages: pages.map(({ file }) => file),
      packs: packs.map(({ file }) => file),
      ask: (...wanted) => ask(params, hash, masks, wanted),
    };
  }
}

/** A request for these ads, and a way to read their texts from its answer. */
async function ask(params, hash, masks, wanted) {
  const choices = new Int32Array(core.pirShape(params).shards).fill(-1);
  for (const { shard, index } of wanted) choices[shard] = index;
  const { request, secret } = await core.pirRequest(params, fromHex(hash), choices);
  const seeds = concat(masks.map(() => SEED));
  return {
    request,
    async read(answer) {
      const records = await core.pirDecode(params, secret, choices, seeds, concat(masks), answer);
      return wanted.map(({ shard }) => Buffer.from(records[shard]).toString().replace(/\0+$/, ''));
    },
  };
}

/** It does not poll unless told to, so a test sees what a request alone sets off. */
export async function pirServer(server, settings = {}) {
  const defaults = {
    host: '127.0.0.1',
    port: 0,
    part: { part: 1, of: 1 },
    queue: 64,
    pollMs: 3_600_000,
    patienceMs: 60_000,
  };
  const service = await servePir({ ...defaults, server: server.url, ...settings }, silent);
  onTestFinished(() => service.close());
  return talkTo(service.url);
}

export function talkTo(url) {
  const post = (body) => fetch(url + PIR_ROUTES.answers, { method: 'POST', body });
  const get = (path) => fetch(url + path);
  async function answer(request) {
    const response = await post(request);
    if (!response.ok) throw new Error(await response.text());
    return new Uint8Array(await response.arrayBuffer());
  }
  async function metric(name) {
    const lines = (await (await get('/metrics')).text()).split('\n');
    return Number(
      lines.find((line) => line.startsWith(`blindtab_pir_${name} `))?.split(' ')[1] ?? 0,
    );
  }
  return {
    url,
    post,
    get,
    answer,
    metric,
    untilMetric: (name, value) => expect.poll(() => metric(name), { timeout: 60_000 }).toBe(value),
    async fetchTexts(catalog, ...wanted) {
      const { request, read } = await catalog.ask(...wanted);
      return read(await answer(request));
    },
  };
}

export async function refusal(reply) {
  const response = await reply;
  const { status, code, detail } = await response.json();
  return { status, code, detail, retryAfter: response.headers.get('retry-after') };
}
