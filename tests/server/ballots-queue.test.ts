import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { GroupQueue } from '../../server/ballots/queue.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function heldQueue(gatherMs = 0) {
  const groups = [];
  const queue = new GroupQueue(gatherMs, (items) => {
    return new Promise((resolve, fail) => groups.push({ items, end: () => resolve(items), fail }));
  });
  return { queue, groups, sizes: () => groups.map(({ items }) => items.length) };
}

it('starts a lone ballot at once while the verifier is idle', async () => {
  const { queue, groups, sizes } = heldQueue();
  const first = queue.push('a', 1);
  void queue.push('a', 2);
  expect(sizes()).toEqual([1]);
  groups[0].end();
  expect(await first).toBe(1);
  expect(sizes()).toEqual([1, 1]);
});

it('gathers for 250 ms while the verifier is busy', () => {
  const { queue, sizes } = heldQueue();
  for (const item of [1, 2, 3]) void queue.push('a', item);
  vi.advanceTimersByTime(249);
  expect(sizes()).toEqual([1]);
  vi.advanceTimersByTime(1);
  expect(sizes()).toEqual([1, 2]);
});

it('gathers while idle too, if the operator asks for that', () => {
  const { queue, sizes } = heldQueue(5000);
  void queue.push('a', 1);
  vi.advanceTimersByTime(4999);
  void queue.push('a', 2);
  vi.advanceTimersByTime(1);
  expect(sizes()).toEqual([2]);
});

it('stops gathering at 64, and lets a quiet lane in between the groups of a busy one', async () => {
  const { queue, groups, sizes } = heldQueue();
  for (let item = 0; item < 200; item++) void queue.push('busy', item);
  void queue.push('quiet', -1);
  expect(sizes()).toEqual([1, 64]);
  groups[0].end();
  groups[1].end();
  await vi.advanceTimersByTimeAsync(250);
  groups[2].end();
  await vi.advanceTimersByTimeAsync(0);
  expect(sizes()).toEqual([1, 64, 64, 64, 1]);
});

it('fails a whole group together, and goes on', async () => {
  const { queue, groups } = heldQueue();
  const [first, second] = [queue.push('a', 1), queue.push('a', 2)];
  groups[0].fail(new Error('no disk'));
  await expect(first).rejects.toThrow('no disk');
  groups[1].end();
  expect(await second).toBe(2);
});
