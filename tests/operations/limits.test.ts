import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { expect, it, onTestFinished, vi } from 'vitest';
import { ROUTES, SERVICE_ROUTES } from '../../protocol/routes.ts';
import { UPLOAD_HEADER_BYTES } from '../../protocol/upload.ts';
import { allBatches, testEpoch, times } from '../support/ballots.ts';
import { testContext } from '../support/context.ts';
import { countOf, openDoor } from '../support/door.ts';
import { smallNetwork } from '../support/local-network.ts';

async function network(ingest = {}, engine = undefined, ads = 4) {
  const { context } = await testContext({ ingest }, engine);
  const epoch = await testEpoch(context, { ads });
  const held = async () => {
    const gauge = await context.metrics.getSingleMetric('blindtab_ballot_queue_bytes').get();
    return gauge.values[0].value;
  };
  return { context, epoch, held, door: await openDoor(context) };
}

/** Starts a POST by hand, so that the test decides how much of the body is ever sent. */
function begin({ url }, route, header, start = Buffer.of()) {
  const socket = connect(new URL(url).port, '127.0.0.1').on('error', () => {});
  onTestFinished(() => socket.destroy());
  socket.write(`POST ${route} HTTP/1.1\r\nHost: test\r\n${header}\r\n\r\n`);
  socket.write(start);
  return {
    socket,
    reply: once(socket, 'data').then(String, String),
    closed: new Promise((resolve) => socket.on('close', resolve)),
  };
}

function beginBallot(door, upload) {
  const start = upload.subarray(0, UPLOAD_HEADER_BYTES);
  return begin(door, ROUTES.ballots, `Content-Length: ${upload.length}`, start);
}

it('answers 503 with Retry-After before any of the body, until there is room again', async () => {
  const { epoch, door, held } = await network({ queueBytes: 1, patienceMs: 60_000 });
  const [first, second] = await times(2, () => epoch.ballot());
  const stalled = beginBallot(door, first);
  await vi.waitFor(async () => expect(await held()).toBeGreaterThan(0), 30_000);

  const turnedAway = begin(door, ROUTES.ballots, `Content-Length: ${second.length}`);
  expect(await turnedAway.reply).toMatch(/^HTTP\/1.1 503 .*Retry-After: \d.*"busy"/s);
  expect(await door.cast(second)).toBe('busy');

  stalled.socket.destroy();
  await vi.waitFor(async () => expect(await held()).toBe(0), 30_000);
  expect([await door.cast(first), await door.cast(second)]).toEqual(['ok', 'ok']);
});

it('cuts off an upload that stalls or trickles, and spends nothing', async () => {
  const { epoch, door, held } = await network({ patienceMs: 300 });
  const upload = await epoch.ballot();
  const silent = begin(door, ROUTES.ballots, `Content-Length: ${upload.length}`);
  const trickling = beginBallot(door, upload);
  const drip = setInterval(() => trickling.socket.write('.'), 20);
  onTestFinished(() => clearInterval(drip));

  for (const { reply, closed } of [silent, trickling]) {
    expect(await reply).toMatch(/^HTTP\/1.1 408 .*"too_slow"/s);
    await closed;
  }
  expect(await held()).toBe(0);
  expect(await door.cast(upload)).toBe('ok');
});

it('charges an upload for what has come, and lets only one more wait on its token', async () => {
  const { epoch, door, held } = await network({ patienceMs: 60_000 }, undefined, 256);
  const upload = await epoch.ballot();
  const heldBecomes = (bytes) => vi.waitFor(async () => expect(await held()).toBe(bytes), 30_000);
  const first = beginBallot(door, upload);
  await heldBecomes(32_768);
  first.socket.write(upload.subarray(UPLOAD_HEADER_BYTES, UPLOAD_HEADER_BYTES + 40_000));
  await heldBecomes(40_000);

  const others = [door.cast(upload), door.cast(upload)];
  expect(await Promise.race(others)).toBe('busy');
  first.socket.destroy();
  expect((await Promise.all(others)).sort()).toEqual(['busy', 'ok']);
  await heldBecomes(0);
});

it('turns a token away once it has stalled three times, and no other', async () => {
  const { epoch, door } = await network({ patienceMs: 300 });
  const [upload, other] = await times(2, () => epoch.ballot());
  for (const code of ['too_slow', 'too_slow', 'too_slow', 'rate_limited']) {
    expect(await beginBallot(door, upload).reply).toContain(`"${code}"`);
  }
  expect((await door.post(ROUTES.ballots, upload)).retryAfter).toBeGreaterThan(3000);
  expect(await door.cast(other)).toBe('ok');
});

it('refuses an oversized upload from its first bytes, with or without a stated length', async () => {
  const { epoch, door } = await network();
  const upload = await epoch.ballot();
  const huge = 'Content-Length: 1000000000';
  const chunked = 'Transfer-Encoding: chunked';
  const endless = (start) => Buffer.concat([Buffer.from('ffffff\r\n'), start, Buffer.alloc(9000)]);
  const cases = [
    ['bad_length', begin(door, ROUTES.ballots, huge, upload.subarray(0, UPLOAD_HEADER_BYTES))],
    ['bad_length', begin(door, ROUTES.ballots, chunked, endless(upload))],
    ['too_large', begin(door, ROUTES.devices, huge)],
    ['too_large', begin(door, ROUTES.devices, chunked, endless(upload))],
  ];
  for (const [code, { reply, closed }] of cases) {
    expect(await reply).toContain(`"${code}"`);
    await closed;
  }
  expect(await door.cast(upload)).toBe('ok');
});

it('gives errors on a full disk, and a receipt only for what it has stored', async () => {
  const { context, epoch, door } = await network({}, 'sqlite');
  const uploads = await times(16, () => epoch.ballot());
  const failures = vi.spyOn(context.log, 'error');
  const { rows } = await sql`pragma page_count`.execute(context.store);
  await sql`pragma max_page_count = ${sql.lit(rows[0].page_count + 1)}`.execute(context.store);
  const codes = [];
  for (const upload of uploads) codes.push(await door.cast(upload));

  const { ok, internal } = countOf(codes);
  expect([ok > 0, internal > 0, ok + internal]).toEqual([true, true, 16]);
  expect(failures.mock.calls[0][0].err.code).toBe('SQLITE_FULL');
  expect(await epoch.views()).toEqual([ok, 0, 0, 0]);

  await sql`pragma max_page_count = 100000`.execute(context.store);
  expect(countOf(await times(16, (i) => door.cast(uploads[i])))).toEqual({ ok: 16 });
  expect(await epoch.views()).toEqual([16, 0, 0, 0]);
});

it.runIf(process.env.BLINDTAB_FULL)(
  'sheds ten times the load that it can verify at 4,096 ads, in under 1 GiB',
  async () => {
    const { network, press } = await smallNetwork({
      epochs: { minSlots: 4096 },
      privacy: { closing: 'daily' },
    });
    const agent = new Agent({ keepAlive: true });
    onTestFinished(() => agent.destroy());
    const send = (upload) =>
      new Promise((resolve) => {
        request(network.url + ROUTES.ballots, { method: 'POST', agent }, (reply) => {
          const status = reply.headers['retry-after']
            ? `${reply.statusCode} retry`
            : reply.statusCode;
          reply.resume().on('end', () => resolve(status));
        })
          .on('error', (error) => resolve(error.code))
          .end(upload);
      });

    // One pad serves all, to save minutes. Each proof is verified before its K is found repeated.
    const pad = await press.newPad();
    const unsent = [];
    for (let made = 0; made < 512; made += 8) {
      unsent.push(...(await times(8, () => press.ballot({ pad }))));
    }
    const started = performance.now();
    await Promise.all(unsent.splice(0, 64).map(send));
    const capacity = 64 / (performance.now() - started);

    const [replies, healthMs] = [[], []];
    const from = performance.now();
    let isLoading = true;
    const probing = (async () => {
      for (; isLoading; await sleep(100)) {
        const asked = performance.now();
        expect((await fetch(network.url + SERVICE_ROUTES.health)).status).toBe(200);
        healthMs.push(performance.now() - asked);
      }
    })();
    while (performance.now() - from < 8000 && unsent.length > 0) {
      while (replies.length < 10 * capacity * (performance.now() - from) && unsent.length > 0) {
        const upload = unsent.pop();
        const reply = send(upload);
        replies.push(reply);
        void reply.then((status) => status === '503 retry' && unsent.push(upload));
      }
      await sleep(5);
    }
    const offered = replies.length / (performance.now() - from);
    const statuses = countOf(await Promise.all(replies));
    isLoading = false;
    await probing;

    const status = readFileSync(`/proc/${network.server.pid()}/status`, 'utf8');
    const peakMiB = Number(status.match(/VmHWM:\s*(\d+)/)[1]) / 1024;
    healthMs.sort((a, b) => a - b);
    const [healthMedianMs, healthWorstMs] = [healthMs[healthMs.length >> 1], healthMs.at(-1)];
    const [perSecond, overload] = [1000 * capacity, offered / capacity];
    console.log({ perSecond, overload, statuses, peakMiB, healthMedianMs, healthWorstMs });
    expect(Object.keys(statuses)).toEqual(['422', '503 retry']);
    expect(peakMiB).toBeLessThan(1024);
    expect(await allBatches(network.context.store)).toMatchObject([{ ballots: 1 }]);
  },
  900_000,
);
