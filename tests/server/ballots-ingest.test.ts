import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { describe, expect, it, vi } from 'vitest';
import * as core from '#core/node.js';
import { concat, toHex } from '../../protocol/bytes.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { openDocument } from '../../protocol/signed.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { decodeUpload, encodeUpload, RECEIPT } from '../../protocol/upload.ts';
import { closeBatches } from '../../server/ballots/closing.ts';
import { foldJob } from '../../server/ballots/fold.ts';
import { keptBallotPath } from '../../server/ballots/kept.ts';
import { refusalCounts } from '../../server/store/refusals.ts';
import { allBatches, forged, testEpoch, times, viewsOf } from '../support/ballots.ts';
import { ENGINES, FIRST_DAY, replicaOf, testContext } from '../support/context.ts';
import { countOf, openDoor } from '../support/door.ts';

describe.each(ENGINES)('ballots on %s', (engine) => {
  async function network(terms = {}, config = {}) {
    const { context, clock } = await testContext(config, engine);
    const epoch = await testEpoch(context, terms);
    return { context, store: context.store, clock, epoch, door: await openDoor(context) };
  }

  /** SQLite has one server, so its two doors share a store. */
  async function secondDoor(context) {
    const replica = await replicaOf(context);
    return openDoor(engine === 'sqlite' ? { ...replica, store: context.store } : replica);
  }

  const sizes = async (store) => (await allBatches(store)).map(({ ballots }) => ballots);

  it('counts a ballot and signs a receipt that names it', async () => {
    const { store, epoch, door } = await network();
    const upload = await epoch.ballot({ entries: [viewsOf(1, 2), viewsOf(3)] });
    const { json } = await door.post(ROUTES.ballots, upload);

    const operator = { name: 'the operator', key: epoch.manifest.operatorKey };
    const row = await store.selectFrom('ballots').selectAll().executeTakeFirstOrThrow();
    expect(openDocument(core, RECEIPT, json, [operator])).toEqual({
      version: 1,
      manifest: epoch.id,
      day: FIRST_DAY,
      bucket: 0,
      key: toHex(row.key),
      upload: toHex(core.sha256(upload)),
    });
    expect(await epoch.views()).toEqual([0, 2, 0, 1]);
  });

  it('gives each bad upload its code, and lets none touch a sum', async () => {
    const { store, epoch, door } = await network();
    const good = await epoch.ballot();
    const parts = decodeUpload(good);
    const other = await epoch.tokens();
    const badPoint = await epoch.ballot();
    badPoint.fill(0xff, 400, 464);
    const cases = [
      ['bad_length', new Uint8Array()],
      ['bad_length', good.subarray(0, 100)],
      ['bad_length', good.subarray(0, -1)],
      ['bad_length', concat([good, Uint8Array.of(0)])],
      ['unknown_version', concat([Uint8Array.of(2), good.subarray(1)])],
      ['wrong_manifest', encodeUpload({ ...parts, manifest: '00'.repeat(32) })],
      ['wrong_manifest', await epoch.ballot({ header: { manifestId: new Uint8Array(32) } })],
      ['bad_token', encodeUpload({ ...parts, token: new Uint8Array(96) })],
      ['bad_token', encodeUpload({ ...parts, day: FIRST_DAY + 1 })],
      ['bad_token', encodeUpload({ ...parts, token: other.ballot })],
      ['bad_token', await epoch.ballot({ token: other.fetch })],
      ['bad_token', await epoch.ballot({ day: FIRST_DAY - 1 })],
      ['bad_token', await epoch.ballot({ header: { day: FIRST_DAY + 1 } })],
      ['too_early', await epoch.ballot({ day: FIRST_DAY + 1 })],
      ['bad_bucket', await epoch.ballot({ bucket: { country: 'JP' } })],
      ['bad_bucket', await epoch.ballot({ bucket: { edition: 1 } })],
      ['bad_encoding', badPoint],
      ['bad_proof', forged(await epoch.ballot())],
    ];
    const codes = [];
    for (const [, upload] of cases) codes.push(await door.cast(upload));

    expect(codes).toEqual(cases.map(([code]) => code));
    expect(await store.selectFrom('sums').selectAll().execute()).toEqual([]);
    expect(await sizes(store)).toEqual([]);
    // Copies that were cut, padded or relabelled have not spent the good ballot's token.
    expect(await door.cast(good)).toBe('ok');
    await vi.waitFor(async () => {
      const counts = await refusalCounts(store, FIRST_DAY);
      expect(Object.fromEntries(counts.map((c) => [c.reason, c.uploads]))).toEqual(countOf(codes));
    }, 10_000);
  });

  it('sums the good ballots of a group that holds forged ones', async () => {
    const { epoch, door } = await network();
    const uploads = await times(12, (i) => epoch.ballot({ entries: [viewsOf(i % 2)] }));
    const codes = await times(12, (i) => door.cast(i % 2 ? forged(uploads[i]) : uploads[i]));
    expect(countOf(codes)).toEqual({ ok: 6, bad_proof: 6 });
    expect(await epoch.views()).toEqual([6, 0, 0, 0]);
  });

  it('counts a replayed ballot once, with the same receipt from every replica', async () => {
    const { context, store, epoch, door } = await network();
    const doors = [door, await secondDoor(context)];
    const uploads = await times(6, () => epoch.ballot());
    const replies = await times(24, (i) => doors[i % 2].post(ROUTES.ballots, uploads[i >> 2]));
    expect(countOf(replies.map(({ code }) => code))).toEqual({ ok: 24 });
    expect(new Set(replies.map(({ bytes }) => `${bytes}`)).size).toBe(6);
    expect(await sizes(store)).toEqual([6]);
    expect(await epoch.views()).toEqual([6, 0, 0, 0]);
  });

  it('keeps a refusal, and takes no second ballot on its token', async () => {
    const { epoch, door } = await network();
    const good = await epoch.ballot();
    expect(await door.cast(forged(good))).toBe('bad_proof');
    expect(await door.cast(forged(good))).toBe('bad_proof');
    expect(await door.cast(good)).toBe('token_spent');
  });

  it('counts one of the ballots that share a K, in a group or across buckets', async () => {
    const { store, epoch, door } = await network();
    const pad = await epoch.newPad();
    const twins = await times(4, () => epoch.ballot({ pad, entries: [viewsOf(1)] }));
    const uploads = [...(await times(6, () => epoch.ballot())), ...twins];
    expect(countOf(await times(10, (i) => door.cast(uploads[i])))).toEqual({
      ok: 7,
      repeated_key: 3,
    });
    expect(await door.cast(await epoch.ballot({ pad, bucket: { country: 'DE' } }))).toBe(
      'repeated_key',
    );
    expect(await sizes(store)).toEqual([7]);
    expect(await epoch.views()).toEqual([6, 1, 0, 0]);
  });

  it('never lets racing replicas and jobs push a batch past its maximum', async () => {
    const { context, store, epoch, door } = await network({ minBatch: 7, maxBatch: 7 });
    const doors = [door, await secondDoor(context)];
    const uploads = await times(45, (i) => epoch.ballot({ entries: [viewsOf(i % 3)] }));
    let isCasting = true;
    const closers = times(2, async () => {
      while (isCasting) {
        await closeBatches(context, { eager: true });
        await new Promise(setImmediate);
      }
    });
    const codes = await times(45, (i) => doors[i % 2].cast(uploads[i]));
    isCasting = false;
    await closers;

    expect(countOf(codes)).toEqual({ ok: 45 });
    expect(await sizes(store)).toEqual([7, 7, 7, 7, 7, 7, 3]);
    expect(await epoch.views()).toEqual([15, 15, 15, 0]);
  });

  it('folds many sums into one, however many jobs race', async () => {
    const { context, store, epoch, door } = await network();
    for (const upload of await times(17, () => epoch.ballot())) await door.cast(upload);
    const sums = () => store.selectFrom('sums').select('id').execute();
    expect(await sums()).toHaveLength(17);
    await times(3, () => foldJob.run(context));
    expect(await sums()).toHaveLength(1);
    expect(await epoch.views()).toEqual([17, 0, 0, 0]);
  });

  it('takes a ballot until seven days after its epoch', async () => {
    const { clock, epoch, door } = await network({ days: 1 });
    const [inTime, late] = await times(2, () => epoch.ballot());
    clock.time += 7 * DAY_MS;
    expect(await door.cast(inTime)).toBe('ok');
    clock.time += DAY_MS;
    expect(await door.cast(late)).toBe('epoch_ended');
  });

  it('gives no receipt when the commit fails, and counts the same bytes later', async () => {
    const { store, epoch, door } = await network();
    const upload = await epoch.ballot();
    await sql`alter table sums rename to away`.execute(store);
    expect(await door.cast(upload)).toBe('internal');
    await sql`alter table away rename to sums`.execute(store);
    expect(await sizes(store)).toEqual([]);

    const sameToken = await epoch.ballot({ token: decodeUpload(upload).token });
    expect(await door.cast(sameToken)).toBe('token_spent');
    expect(await door.cast(upload)).toBe('ok');
    expect(await epoch.views()).toEqual([1, 0, 0, 0]);
  });

  describe('when ballots are kept', () => {
    async function keeping() {
      const made = await network({}, { ingest: { keepBallots: 'kept' } });
      const dir = join(made.context.dir, 'kept');
      async function kept() {
        const { tag } = await made.store.selectFrom('ballots').select('tag').executeTakeFirst();
        return new Uint8Array(readFileSync(keptBallotPath(dir, made.epoch.id, tag)));
      }
      return { ...made, dir, kept, drafts: () => readdirSync(join(dir, 'pending')) };
    }

    it('does not let a refused ballot with the same tag replace the counted one', async () => {
      const { store, epoch, door, kept, drafts } = await keeping();
      const pad = await epoch.newPad();
      const upload = await epoch.ballot({ pad });
      await door.cast(upload);

      // Sealing draws a new tag each time, where a cheat would reuse the first.
      const { tag } = await store.selectFrom('ballots').select('tag').executeTakeFirst();
      const { verify } = core.BallotVerifier.prototype;
      const sameTag = vi.spyOn(core.BallotVerifier.prototype, 'verify');
      sameTag.mockImplementationOnce(async function (ballots) {
        return { ...(await verify.call(this, ballots)), verdicts: [{ tag }] };
      });
      expect(await door.cast(await epoch.ballot({ pad, entries: [viewsOf(2)] }))).toBe(
        'repeated_key',
      );
      sameTag.mockRestore();

      expect(await kept()).toEqual(decodeUpload(upload).payload);
      expect(drafts()).toEqual([]);
    });

    it.each(['a resend', 'a restart'])(
      'files one that was cut off after its commit, on %s',
      async (event) => {
        const { context, dir, epoch, door, kept, drafts } = await keeping();
        const upload = await epoch.ballot();
        // A file where the manifest's folder belongs makes the last step fail.
        mkdirSync(dir);
        writeFileSync(join(dir, epoch.id), '');
        expect(await door.cast(upload)).toBe('internal');
        expect(drafts()).toHaveLength(1);
        rmSync(join(dir, epoch.id));

        if (event === 'a resend') expect(await door.cast(upload)).toBe('ok');
        else await secondDoor(context);
        await vi.waitFor(() => expect(drafts()).toEqual([]), 30_000);
        expect(await kept()).toEqual(decodeUpload(upload).payload);
      },
    );
  });
});
