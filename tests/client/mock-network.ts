// A server in memory that uses the real core: real tokens, PIR answers and ballot proofs.
// Tests reach in to make it lie or fail.
import * as core from '#core/node.js';
import { ENROLMENT, TOKEN_REQUEST } from '../../protocol/admission.ts';
import { concat, fromBase64, fromHex, toBase64, toHex } from '../../protocol/bytes.ts';
import { CATALOG } from '../../protocol/catalog.ts';
import { encodeCreative } from '../../protocol/creative.ts';
import { ERROR_STATUS, Refusal } from '../../protocol/errors.ts';
import { COUNTERS, MANIFEST } from '../../protocol/manifest.ts';
import { encodePages } from '../../protocol/pages.ts';
import { encodeJson, parseJson } from '../../protocol/parse.ts';
import { ROUTES } from '../../protocol/routes.ts';
import {
  documentId,
  openDocument,
  peekDocument,
  Signed,
  signBody,
  signDocument,
} from '../../protocol/signed.ts';
import { DAY_MS, dayOf, dayOfDate } from '../../protocol/time.ts';
import { decodeUpload, RECEIPT } from '../../protocol/upload.ts';

/** A Monday. */
export const FIRST_DAY = dayOfDate('2030-01-07');
export const PIR = { shardSize: 128, symbols: 128, blocks: 1 };
const SEED = new Uint8Array(32).fill(7);

export const idOf = (number) => number.toString(16).padStart(16, '0');
const hashOf = (bytes) => toHex(core.sha256(bytes));

/** An ad with a campaign and an advertiser of its own, unless `terms` says otherwise. */
export function ad(number, { text = {}, ...terms } = {}) {
  return {
    id: idOf(number),
    campaign: idOf(0x1000 + number),
    advertiser: idOf(0x2000 + number),
    targeting: {},
    weight: 1,
    rate: 1,
    ...terms,
    bytes: encodeCreative({
      headline: `Ad ${number}`,
      description: '',
      advertiser: `Brand ${number}`,
      url: `https://www.brand${number}.example/offer`,
      image: null,
      ...text,
    }),
  };
}

/** Building a database takes a while, and most tests want the same few. */
const groups = new Map();
function groupOf(records) {
  const key = records.map(({ shard, index, bytes }) => `${shard} ${index} ${hashOf(bytes)}`).join();
  if (!groups.has(key)) groups.set(key, core.PirGroup.build(PIR, 0, SEED, records));
  return groups.get(key);
}

export class MockNetwork {
  time = FIRST_DAY * DAY_MS + DAY_MS / 4;
  country = 'DE';
  operator = core.newSigningKey();
  tokenKey = core.newTokenKey();
  trustees = ['Ash', 'Birch'].map((name) => {
    const secret = core.newSigningKey();
    return { name, secret, key: toHex(core.signingPublicKey(secret)) };
  });
  pins = {
    version: 1,
    name: 'Test',
    server: 'https://ads.test',
    trustees: this.trustees.map(({ name, key }) => ({ name, key })),
    floors: { minBatch: 2, viewSigma: 0, flagSigma: 0 },
  };
  files = new Map();
  epochs = new Map();
  heads = new Map();
  devices = new Set();
  issued = new Map();
  spent = new Map();
  /** Each accepted ballot, once. */
  ballots = [];
  openings = [];
  /** Each request that reached the wire. */
  requests = [];
  /** Takes (request, answer) and returns the Response. `answer()` runs the honest server. */
  intercept = null;

  static async start({ ads = [ad(1)], mode = 'bundle', ...epoch } = {}) {
    const network = new MockNetwork();
    Object.assign(network, { ads, mode });
    await network.openEpoch(epoch);
    await network.publish();
    return network;
  }

  put(bytes) {
    this.files.set(hashOf(bytes), bytes);
    return hashOf(bytes);
  }

  signedBy(trustees, kind, value) {
    const body = JSON.stringify(value);
    return { body, signatures: trustees.map(({ secret }) => signBody(core, kind, body, secret)) };
  }

  async openEpoch({
    days = 10,
    firstDay = dayOf(this.time),
    rules: own,
    signers,
    ...changes
  } = {}) {
    const rules = {
      ads: 8,
      layout: 'full',
      trustees: 2,
      maxBatch: 64,
      viewSigma: 0,
      flagSigma: 0,
      ...own,
    };
    const seeds = this.trustees.map(() => core.newSeed());
    const shares = await Promise.all(
      this.trustees.map(({ key }, index) =>
        core.makeKeyShare(rules, SEED, fromHex(key), seeds[index]),
      ),
    );
    const keys = await core.combineKeyShares(rules, shares);
    const manifest = {
      version: 1,
      firstDay,
      lastDay: firstDay + days - 1,
      rules,
      minBatch: 2,
      buckets: { languages: ['en'], countries: ['DE'] },
      trustees: this.pins.trustees,
      operatorKey: toHex(core.signingPublicKey(this.operator)),
      tokenKey: toHex(core.tokenPublicKey(this.tokenKey)),
      shares: shares.map(hashOf),
      keys: this.put(keys),
      ...changes,
    };
    const signed = this.signedBy(signers ?? this.trustees, MANIFEST, manifest);
    const id = documentId(core, signed.body);
    const verifier = await core.BallotVerifier.load(rules, fromHex(id), keys);
    this.epoch = {
      id,
      file: this.put(encodeJson(signed)),
      manifest,
      rules,
      seeds,
      shares,
      verifier,
    };
    this.epochs.set(id, this.epoch);
  }

  /** Ad i gets slot i, and in PIR mode shard i mod 32. */
  async publish({ edition = 0, signer = this.operator, ads: listed, ...changes } = {}) {
    let offset = 0;
    const records = this.ads.map(({ bytes }, i) => ({ shard: i % 32, index: i >> 5, bytes }));
    const ads = this.ads.map(({ bytes, ended, ...terms }, slot) => {
      const { shard, index } = records[slot];
      const place = {
        sha256: hashOf(bytes),
        length: bytes.length,
        pack: 0,
        offset,
        record: { shard, index },
      };
      offset += bytes.length;
      return { slot, ...terms, creative: ended ? null : place };
    });
    let delivery = { mode: 'bundle' };
    if (this.mode === 'pir') {
      this.group = await groupOf(records);
      delivery = {
        mode: 'pir',
        params: PIR,
        groups: [{ seed: toHex(SEED), mask: this.put(this.group.mask()) }],
      };
    }
    const head = this.heads.get(edition);
    const catalog = {
      version: 1,
      manifest: this.epoch.id,
      edition,
      serial: (head?.serial ?? 0) + 1,
      previous: head?.file ?? null,
      published: Math.floor(this.time),
      lastDay: this.epoch.manifest.lastDay + 2,
      delivery,
      packs: [{ file: this.put(concat(this.ads.map(({ bytes }) => bytes))), length: offset }],
      taxonomy: null,
      pages: encodePages(listed ?? ads).map((bytes) => ({
        file: this.put(bytes),
        length: bytes.length,
      })),
      ...changes,
    };
    const file = this.put(encodeJson(signDocument(core, CATALOG, catalog, signer)));
    this.heads.set(edition, { ...catalog, file });
    return this.heads.get(edition);
  }

  /** From now on, answers PIR requests from a database in which ad i's record is `bytes`. */
  async spoil(i, bytes) {
    const records = this.ads.map((item, at) => ({
      shard: at % 32,
      index: at >> 5,
      bytes: at === i ? bytes : item.bytes,
    }));
    this.group = await groupOf(records);
    // With the mask to match, the other records still decode.
    const [group] = this.heads.get(0).delivery.groups;
    const delivery = {
      mode: 'pir',
      params: PIR,
      groups: [{ ...group, mask: this.put(this.group.mask()) }],
    };
    const spoilt = this.group;
    await this.publish({ delivery });
    this.group = spoilt;
  }

  fetch = async (url, init) => {
    const path = new URL(url).pathname;
    const request = { path, at: this.time, body: init.body ?? new Uint8Array(), init };
    this.requests.push(request);
    const answer = () => this.answer(request).then((body) => new Response(body), problem);
    return this.intercept ? this.intercept(request, answer) : answer();
  };

  sent(path) {
    return this.requests.filter((request) => request.path === path);
  }

  async answer({ path, body }) {
    if (path === ROUTES.directory) {
      const editions = [...this.heads].map(([edition, { file }]) => ({
        edition,
        catalog: file,
        countries: [],
        languages: [],
      }));
      return encodeJson({ version: 1, manifest: this.epoch.file, editions, country: this.country });
    }
    if (path === ROUTES.devices) {
      this.devices.add(selfSigned(ENROLMENT, body).device);
      return null;
    }
    if (path === ROUTES.tokens) return this.issue(selfSigned(TOKEN_REQUEST, body));
    if (path === ROUTES.ballots) return this.accept(body);
    if (path === ROUTES.creatives) return this.retrieve(body);
    if (path.startsWith(`${ROUTES.openings}/`))
      return encodeJson({ version: 1, batches: this.openings });
    const file = this.files.get(path.slice(ROUTES.files.length + 1));
    if (!file) throw new Refusal('not_found', 'no such file');
    return file;
  }

  async issue({ device, manifest, firstDay, request }) {
    if (!this.devices.has(device)) throw new Refusal('unknown_device', 'enrol first');
    if ((this.issued.get(device + manifest) ?? request) !== request) {
      throw new Refusal('already_issued', 'another request was answered');
    }
    this.issued.set(device + manifest, request);
    const reply = await core.issueDayTokens(
      this.tokenKey,
      fromHex(manifest),
      firstDay,
      fromBase64(request),
    );
    return encodeJson({ version: 1, reply: toBase64(reply) });
  }

  /** Ties the token to these bytes. True the first time. */
  spend(body, purpose) {
    const { manifest, day, token } = decodeUpload(body);
    if (!core.checkDayToken(this.tokenKey, fromHex(manifest), day, purpose, token)) {
      throw new Refusal('bad_token', 'the token is not valid');
    }
    const before = this.spent.get(toHex(token));
    if (before && before !== hashOf(body)) throw new Refusal('token_spent', 'other bytes used it');
    this.spent.set(toHex(token), hashOf(body));
    return !before;
  }

  async accept(body) {
    const { manifest, day, token, payload } = decodeUpload(body);
    const header = core.readBallotHeader(payload);
    if (header.day !== day || toHex(header.binding) !== toHex(token.subarray(0, 32))) {
      throw new Refusal('bad_token', 'the token does not fit the header');
    }
    if (this.spend(body, 'ballot')) {
      const { verdicts, sum } = await this.epochs.get(manifest).verifier.verify([payload]);
      const [{ tag, code, message }] = verdicts;
      if (!tag) throw new Refusal(code, message);
      this.ballots.push({ manifest, day, bucket: header.bucket, tag, sum, upload: hashOf(body) });
    }
    const { bucket, tag, upload } = this.ballots.find((ballot) => ballot.upload === hashOf(body));
    const receipt = { version: 1, manifest, day, bucket, key: toHex(tag.subarray(0, 32)), upload };
    return encodeJson(signDocument(core, RECEIPT, receipt, this.operator));
  }

  async retrieve(body) {
    const { payload } = decodeUpload(body);
    if (toHex(core.pirCheckRequest(PIR, payload)) !== this.heads.get(0).file) {
      throw new Refusal('stale_catalog', 'there is a newer catalog');
    }
    this.spend(body, 'fetch');
    return (await this.group.answer([payload]))[0];
  }

  /** Decrypts the sum of an epoch's ballots: by slot, the counters that are not 0. */
  async totals({ id, rules, seeds, shares } = this.epoch) {
    const ballots = this.ballots.filter(({ manifest }) => manifest === id);
    const batch = {
      groups: ballots.map(({ day, bucket, tag }) => ({ day, bucket, tags: tag })),
      noise: [],
    };
    const parts = await Promise.all(
      seeds.map((seed, index) =>
        core.makeDecryptionShare(rules, fromHex(id), seed, shares[index], batch),
      ),
    );
    const sum = await core.addSums(
      rules,
      ballots.map((ballot) => ballot.sum),
    );
    const totals = {};
    (await core.openBatch(rules, sum, parts, ballots.length)).forEach((count, at) => {
      if (count !== 0) totals[at >> 3] = { ...totals[at >> 3], [COUNTERS[at & 7]]: count };
    });
    return totals;
  }
}

function selfSigned(kind, body) {
  const signed = parseJson(Signed, body, 'the request');
  const key = peekDocument(kind, signed).device;
  return openDocument(core, kind, signed, [{ name: 'the device', key }]);
}

export function problem({ code, message }) {
  const status = ERROR_STATUS[code];
  return Response.json({ status, code, detail: message }, { status });
}
