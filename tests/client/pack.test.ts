import { describe, expect, it } from 'vitest';
import { packEvents } from '../../client/background/pack.ts';
import { seeded } from './device.ts';

const EXACT = { layout: 'full', viewSigma: 0, flagSigma: 0 };
const NOISED = { layout: 'full', viewSigma: 32, flagSigma: 8 };
const SLOTS = new Map(Array.from({ length: 50 }, (_, slot) => [`ad${slot}`, slot]));

const event = (slot, kind, more = {}) => ({
  at: 0,
  label: { ad: `ad${slot}`, headline: '', advertiser: '' },
  kind,
  first: false,
  reason: 'none',
  ...more,
});
const onAds = (count, kind, more) =>
  Array.from({ length: count }, (_, slot) => event(slot, kind, more));

/** ρ of the lines' eight counters, worked out apart from the client. */
function rho(lines) {
  const counters = lines.flatMap(({ views, firstView, reason, click, conversion }) => [
    ...[views, +firstView, +(reason === 'interest'), +(reason === 'search')].map((n) => n / 32),
    ...[click, conversion].flatMap((flag) => [+(flag !== 'none') / 8, +(flag === 'first') / 8]),
  ]);
  return counters.reduce((sum, x) => sum + (x * x) / 2, 0);
}

describe('packing a ballot', () => {
  it('takes the 32 oldest ads, and later events of those', () => {
    const queue = [...onAds(40, 'view'), event(0, 'click')];
    const { lines, waiting } = packEvents(queue, SLOTS, EXACT);
    expect(lines.map(({ ad }) => ad)).toEqual(onAds(32, 'view').map(({ label }) => label.ad));
    expect(lines[0].click).toBe('repeat');
    expect(waiting).toEqual(queue.slice(32, 40));
  });

  it("gives a line its oldest view's reason", () => {
    const queue = [
      event(0, 'click'),
      event(0, 'view', { reason: 'search' }),
      event(0, 'view', { reason: 'interest' }),
    ];
    expect(packEvents(queue, SLOTS, EXACT).lines).toMatchObject([{ views: 2, reason: 'search' }]);
  });

  it.each([
    ['exact', EXACT, 20],
    ['noised', NOISED, 8],
    ['noised and lean, which counts no first', { ...NOISED, layout: 'lean' }, 16],
  ])('fits as many first clicks as the budget allows under %s', (_, rules, fitting) => {
    const { lines, waiting } = packEvents(onAds(20, 'click', { first: true }), SLOTS, rules);
    expect([lines.length, waiting.length]).toEqual([fitting, 20 - fitting]);
  });

  it('stays within ρ = 1/8, and in the end carries every event once', () => {
    const random = seeded(20300107);
    const choose = (items) => items[Math.floor(random() * items.length)];
    let queue = Array.from({ length: 900 }, () =>
      event(Math.floor(random() * 50), choose(['view', 'view', 'view', 'click', 'conversion']), {
        first: random() < 0.3,
        reason: choose(['none', 'interest', 'search']),
      }),
    );
    const firsts = queue.filter(({ first }) => first).length;
    const carried = { events: 0, firsts: 0 };
    const spent = [];
    while (queue.length > 0) {
      const { lines, waiting } = packEvents(queue, SLOTS, NOISED);
      expect(waiting).not.toContain(queue[0]);
      spent.push(rho(lines));
      for (const { views, firstView, click, conversion } of lines) {
        carried.events += views + (click !== 'none') + (conversion !== 'none');
        carried.firsts += firstView + (click === 'first') + (conversion === 'first');
      }
      queue = waiting;
    }
    expect(Math.max(...spent)).toBe(1 / 8);
    expect(carried).toEqual({ events: 900, firsts });
  });
});
