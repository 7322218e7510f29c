import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { memoryShelf } from '../../apps/shared/saved.ts';
import { breakEvenFine, chanceCaught, interval } from '../../demo/toll/simulate/odds.ts';
import { simulate } from '../../demo/toll/simulate/simulate.ts';
import { readMoment, timeZone } from '../../host/moments.ts';
import { fromBase64, toBase64 } from '../../protocol/bytes.ts';
import { coreKey } from '../../protocol/toll/keys.ts';
import { timeName } from '../../protocol/toll/terms.ts';
import { decide } from '../../server/modules/toll/cases.ts';
import { reconcileCommand } from '../../server/modules/toll/cli/reconcile.ts';
import { core } from '../../server/modules/toll/core.ts';
import { revokeKey } from '../../server/modules/toll/keys.ts';
import { advanceMonths } from '../../server/modules/toll/months.ts';
import { accountById } from '../../server/store/toll/accounts.ts';
import { ENGINES } from '../support/context.ts';
import { tempDir } from '../support/folders.ts';
import { refused } from '../support/refused.ts';
import { FINE, HERE, PRICE, testToll } from './support.ts';

/** An operator with one gantry, and cars A and B. Times count from its clock. */
async function spotRoad(settings = {}, engine = undefined) {
  const t = await testToll({ scheme: 'spot', ...settings }, engine);
  await t.gantry('bridge');
  const texts = new Map();
  const a = await t.driver('AB-12', { shelf: memoryShelf(texts) });
  const b = await t.driver('CD-34');
  const [folder, start] = [tempDir(), t.toll.seconds()];
  const at = (seconds) => timeName(start + seconds);
  const photo = (seconds, plate, confidence = 0.99) =>
    `${at(seconds)},bridge,${plate},${confidence}`;
  const heard = (seconds, frame = '') => `${at(seconds)},bridge,${frame}`;
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());

  return {
    ...{ ...t, a, b, at, photo, heard, folder },
    /** A working receiver's rows. */
    beats: Array.from({ length: 21 }, (_, beat) => heard(30 * beat)),
    sent: async (car, seconds) => heard(seconds, toBase64(await car.frame(start + seconds, HERE))),
    /** Car A's wallet goes back to how it is now, so that it spends a token again. */
    snapshot() {
      const saved = new Map(texts);
      return () => saved.forEach((text, name) => void texts.set(name, text));
    },
    fines: async (car) =>
      (-(await accountById(t.toll.store, car.account)).balance - 12 * PRICE) / FINE,
    /** Each file is its rows under the usual header, or its whole text. */
    async run(files, ...flags) {
      const headers = {
        photos: 'time,gantry,plate,confidence',
        heard: 'time,gantry,frame',
        plates: 'plate,account,from,to',
      };
      const named = Object.entries(files).flatMap(([name, rows]) => {
        const path = join(folder, `${name}.csv`);
        writeFileSync(path, Array.isArray(rows) ? [headers[name], ...rows].join('\n') : rows);
        return [`--${name}`, path];
      });
      await reconcileCommand().parseAsync(['--dir', t.context.dir, '--json', ...named, ...flags], {
        from: 'user',
      });
      const exitCode = process.exitCode ?? 0;
      process.exitCode = undefined;
      const report = JSON.parse(log.mock.lastCall[0]);
      return { ...report, exitCode, rows: report.photos.map(({ row, outcome }) => [row, outcome]) };
    },
  };
}

describe('reconcile', () => {
  test.each(ENGINES)('sorts the photos and fines each passage once, on %s', async (engine) => {
    const { a, b, photo, beats, sent, snapshot, run, fines, cases, toll } = await spotRoad(
      {},
      engine,
    );
    const rewind = snapshot();
    const heard = [...beats, await sent(a, 10), await sent(b, 200)];
    rewind();
    heard.push(await sent(a, 100));
    const photos = [
      photo(15, 'ab 12', 0.5),
      photo(15, 'CD34'),
      photo(16, 'CD34'),
      photo(100, 'AB12'),
      photo(195, 'CD34'),
      photo(300, 'ZZ99'),
      photo(400, 'CD34', 0.5),
      photo(500, ''),
    ];

    expect(await run({ photos, heard }, '--no-cases')).toMatchObject({ fined: 0, opened: 0 });
    const first = await run({ photos, heard });
    expect(first).toMatchObject({ exitCode: 0, fined: 2, opened: 3, outcomes: { paid: 2 } });
    expect(first.rows).toEqual([
      [3, 'unpaid'],
      [4, 'unpaid'],
      [5, 'conflict'],
      [7, 'unknown_plate'],
      [8, 'review'],
      [9, 'review'],
    ]);
    expect([await fines(a), await fines(b)]).toEqual([1, 1]);

    const { exhibits } = (await cases()).find(({ kind }) => kind === 'conflict');
    const { kid, first: one, second } = exhibits.find(({ type }) => type === 'conflict');
    const key = coreKey((await toll.key(kid)).terms);
    expect(core.checkEvidence(key, fromBase64(one), fromBase64(second))).toBe('two_slots');

    const again = await run({ photos: photos.toReversed(), heard: heard.toReversed() });
    expect(again).toMatchObject({ fined: 0, opened: 0, outcomes: first.outcomes });
    await decide(toll, first.photos[0].case, { state: 'dismissed' });
    expect(await run({ photos: [photo(17, 'cd-34')], heard })).toMatchObject({ fined: 0 });
    expect([await fines(a), await fines(b)]).toEqual([1, 0]);
  });

  test('a frame pays within 5 s, and one paid photo clears its passage', async () => {
    const { a, b, photo, beats, sent, run } = await spotRoad();
    const heard = [...beats, await sent(a, 100), await sent(b, 100)];
    const photos = [photo(94, 'CD34'), photo(105, 'AB12'), photo(106, 'AB12')];
    const report = await run({ photos, heard });
    expect(report.photos.map(({ row, action }) => [row, action])).toEqual([
      [2, 'fined'],
      [4, null],
    ]);
  });

  test('a silent receiver fines nobody, and a late log gives a fine back', async () => {
    const { a, photo, heard, beats, sent, run, fines } = await spotRoad();
    const gap = await run({
      photos: [photo(30, 'AB12'), photo(90, 'AB12')],
      heard: [heard(0), heard(61)],
    });
    expect(gap).toMatchObject({ fined: 0, opened: 1, outcomes: { review: 2 } });
    const photos = [photo(90, 'AB12')];
    expect(await run({ photos, heard: beats })).toMatchObject({ fined: 1 });
    const late = { photos, heard: [...beats, await sent(a, 90)] };
    expect([(await run(late)).dismissed, (await run(late)).dismissed]).toEqual([1, 0]);
    expect(await fines(a)).toBe(0);
  });

  test("a late log that pays for one photo gives back the fine for its passage's other", async () => {
    const { a, b, photo, beats, sent, run, fines, toll } = await spotRoad();
    const photos = [photo(90, 'CD34'), photo(100, 'AB12'), photo(110, 'AB12')];
    const first = await run({ photos, heard: beats });
    expect(first.fined).toBe(2);
    await decide(toll, first.photos[0].case, { state: 'upheld' });
    await run({ photos, heard: [...beats, await sent(b, 90), await sent(a, 110)] });
    expect([await fines(a), await fines(b)]).toEqual([0, 1]);
  });

  test('a reused token is found after the month has closed, and its fine stands', async () => {
    const { a, photo, beats, sent, snapshot, run, fines, close, wait, toll } = await spotRoad();
    const rewind = snapshot();
    const heard = [...beats, await sent(a, 10)];
    rewind();
    const files = { photos: [photo(100, 'AB12')], heard: [...heard, await sent(a, 100)] };
    await close();
    expect(await run(files)).toMatchObject({ fined: 1, outcomes: { conflict: 1 } });
    expect(await run(files)).toMatchObject({ fined: 0, dismissed: 0 });

    wait(60 * 86_400);
    await advanceMonths(toll);
    const settled = await run({ ...files, photos: [...files.photos, photo(300, 'AB12')] });
    expect(settled).toMatchObject({ fined: 0, opened: 0, dismissed: 0 });
    expect(await toll.store.selectFrom('toll_heard').selectAll().execute()).toEqual([]);
    expect(await fines(a)).toBe(1);
  });

  test('a wrong clock, a flood, a new wallet or a revoked key fines nobody unseen', async () => {
    const { a, b, at, photo, heard, beats, sent, run, car, toll, root } = await spotRoad();
    const log = [
      ...beats,
      (await sent(a, 10)).replace(at(10), at(13)),
      ...Array(64).fill(heard(100, 'AAAA')),
      await sent(b, 200),
    ];
    const renewed = await car('CD-34');
    const photos = [photo(13, 'AB12'), photo(13, 'CD34'), photo(100, 'AB12'), photo(200, 'CD34')];
    const reasons = async (files) =>
      (await run({ photos, heard: log, ...files }, '--no-cases')).photos.map(
        ({ outcome, reason }) => `${outcome}: ${reason}`,
      );
    expect(await reasons()).toEqual(
      [/^review.* 3 s off/, /^unpaid/, /^review.*flooded/, /^review.*lost its plate/].map((text) =>
        expect.stringMatching(text),
      ),
    );
    expect((await reasons({ plates: [`CD34,${renewed.account},,`] }))[3]).toMatch(/^unpaid/);
    await revokeKey(toll, root, (await a.view()).keys[0].kid);
    expect((await reasons())[3]).toMatch(/^review.*revoked/);
  });

  test('bad rows are named, and hold back only the fines that they could change', async () => {
    const { b, at, photo, heard, beats, run, folder } = await spotRoad();
    const photos = [
      photo(100, 'AB12'),
      photo(200, 'AB12'),
      photo(300, 'CD34'),
      '1/1/2030 12:05,bridge,AB12,1',
      `${at(400)},tunnel,AB12,high`,
      `${photo(500, 'AB12')},9`,
    ];
    const files = {
      photos,
      heard: [heard(103, 'not a frame'), ...beats],
      plates: [`CD34,${b.account},soon,`],
    };
    const report = await run(files, '--out', join(folder, 'out.csv'));
    expect(report).toMatchObject({ exitCode: 1, fined: 1, opened: 0 });
    expect(report.rows).toEqual([
      [2, 'review'],
      [3, 'unpaid'],
      [4, 'review'],
    ]);
    expect(
      report.errors.map(
        ({ file, row, column }) => `${file.slice(folder.length + 1)} ${row} ${column}`,
      ),
    ).toEqual([
      'photos.csv 5 time',
      'photos.csv 6 gantry',
      'photos.csv 6 confidence',
      'photos.csv 7 null',
      'heard.csv 2 frame',
      'plates.csv 2 from',
    ]);
    expect(readFileSync(join(folder, 'out.csv'), 'utf8').trim().split('\n')).toHaveLength(4);

    const timeless = await run({ photos: photos.slice(0, 3), heard: [...beats, 'noon,bridge,'] });
    expect(timeless.fined).toBe(0);
    expect(await run({ photos: photos.slice(0, 3), heard: beats })).toMatchObject({ fined: 2 });
    await expect(run({ photos: 'time,plate\n', heard: beats })).rejects.toThrow(
      /no column "gantry"/,
    );
  });

  test('the register says whose a plate was on the day', async () => {
    const { a, b, photo, beats, sent, run, fines } = await spotRoad();
    const plates = [
      `EF56,${a.account},,2029-12-31`,
      `EF56,${b.account},2030-01-01,2030-01-01`,
      `GH78,${a.account},,`,
      `GH78,${b.account},2030-01-01 12:02Z,`,
      `AB12,${a.account},,2029-12-31`,
      `,${a.account},,`,
    ];
    const photos = [photo(10, 'EF56'), photo(10, 'GH78'), photo(200, 'GH78'), photo(300, 'AB12')];
    expect((await run({ photos, heard: [...beats, await sent(a, 10)], plates })).rows).toEqual([
      [2, 'unpaid'],
      [4, 'review'],
      [5, 'unknown_plate'],
    ]);
    expect([await fines(a), await fines(b)]).toEqual([0, 1]);

    const mended = { photos: [photo(300, 'AB12')], heard: beats };
    expect([(await run(mended)).fined, (await run(mended)).fined]).toEqual([1, 0]);
    expect(await fines(a)).toBe(1);
  });

  test("a spreadsheet's export in local time is read once its zone is stated", async () => {
    const { a, beats, sent, run } = await spotRoad();
    const rows = [
      'Camera export',
      '',
      'Licence Plate;Timestamp;Site;Score',
      'ab-12;01.01.2030 13:00:10;Bridge;97,5',
      'cd-34;01.01.2030 13:00:10;Bridge;97,5',
      'cd-34;01.01.2030 13:05:00;Bridge;1',
    ];
    const files = {
      photos: Buffer.from(`\ufeff${rows.join('\r\n')}`, 'utf16le'),
      heard: [...beats, await sent(a, 10)],
    };
    expect((await run(files)).errors[0]).toMatchObject({
      row: 4,
      message: expect.stringMatching(/no time zone/),
    });
    expect((await run(files, '--time-zone', 'Europe/Berlin')).rows).toEqual([
      [5, 'unpaid'],
      [6, 'review'],
    ]);
  });

  test('nobody is fined where tokens are blind', async () => {
    const { a, photo, beats, sent, run } = await spotRoad({ scheme: 'basic' });
    const report = await run({ photos: [photo(10, 'AB12')], heard: [...beats, await sent(a, 10)] });
    expect(report).toMatchObject({ fined: 0, opened: 0, outcomes: { review: 1 } });
  });

  const newYork = { order: null, zone: timeZone('America/New_York') };

  test.each([
    '2030-07-14T16:30:05.9Z',
    '2030-07-14 18:30:05+02:00',
    '20300714T163005Z',
    '2030-07-14 12:30:05',
    '7/14/2030 12:30:05 PM',
    '14 Jul 2030, 16:30:05 UTC',
    'Sun, 14 Jul 2030 11:30:05 GMT-5',
    '47678.520891204',
    '1910277005',
    '1910277005000',
  ])('reads the time %s', (text) => {
    expect(timeName(readMoment(text, newYork))).toBe('2030-07-14T16:30:05Z');
  });

  test.each([
    ['2030-07-14 12:30', /no seconds/],
    ['01/02/2030 12:30:05', /ambiguous/],
    ['2030-02-30 12:30:05', /not a day/],
    ['2030-07-14 13:30:05 PM', /not a time/],
    ['2030-11-03 01:30:00', /change of the clocks/],
    ['2030-03-10 02:30:00', /change of the clocks/],
    ['1.91028E+09', /not a time/],
  ])('refuses the time %s', (text, cause) => {
    expect(() => readMoment(text, newYork)).toThrow(cause);
  });
});

describe('simulate', () => {
  const SCHEMES = ['spot', 'basic', 'timed'];
  const runs = process.env.BLINDTAB_FULL ? 1000 : 30;

  test('the formulas agree with a count of every way to be seen', () => {
    const [slots, coverage] = [7, 0.3];
    const tokenOf = { reuse: () => 0, twice: (slot) => slot - (slot % 2) };
    for (const scheme of SCHEMES) {
      for (const cheat of ['silent', 'reuse', 'twice']) {
        let chance = 0;
        for (let bits = 0; bits < 2 ** slots; bits++) {
          const seen = [...Array(slots).keys()].filter((slot) => (bits >> slot) & 1);
          const tokens = seen.map(tokenOf[cheat] ?? (() => null));
          const isCaught =
            cheat === 'silent' || scheme === 'timed'
              ? seen.some((slot, at) => tokens[at] !== slot)
              : new Set(tokens).size < seen.length;
          if (isCaught) chance += coverage ** seen.length * (1 - coverage) ** (slots - seen.length);
        }
        expect(chanceCaught({ scheme, cheat, slots, coverage })).toBeCloseTo(chance, 12);
      }
    }
    const month = { scheme: 'basic', cheat: 'twice', slots: 2400, coverage: 0.01 };
    expect(Math.round(breakEvenFine(month))).toBe(10_611);
    expect(breakEvenFine({ ...month, coverage: 0 })).toBeNull();
    expect(interval(50, 100).map((bound) => bound.toFixed(3))).toEqual(['0.375', '0.625']);
  });

  test.each(SCHEMES)(
    'in %s an honest car is never caught, and a silent one always',
    async (scheme) => {
      const all = { scheme, slots: 5, coverage: 1, runs: 2, seed: 1 };
      expect(await simulate({ ...all, cheat: 'none' })).toBe(0);
      expect(await simulate({ ...all, cheat: 'silent' })).toBe(2);
    },
  );

  test.each([
    ['spot', 'reuse'],
    ['basic', 'twice'],
    ['timed', 'reuse'],
  ])(
    'in %s, %s is caught as often as the formula says',
    { timeout: 300_000 },
    async (scheme, cheat) => {
      const trip = { scheme, cheat, slots: 4, coverage: 0.3 };
      const [low, high] = interval(await simulate({ ...trip, runs, seed: 1 }), runs);
      expect(chanceCaught(trip)).toSatisfy((chance) => low <= chance && chance <= high);
    },
  );

  test('a trip longer than a month is refused', async () => {
    const trip = { scheme: 'timed', cheat: 'none', slots: 8929, coverage: 0, runs: 1, seed: 1 };
    await expect(simulate(trip)).rejects.toEqual(refused('bad_request'));
  });
});
