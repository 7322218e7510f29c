import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { root } from '../../scripts/lib/run.mjs';
import { stampOf } from '../../scripts/lib/stamps.mjs';
import { runTasks } from '../../scripts/lib/tasks.mjs';
import { tempDir } from '../support/folders.ts';

let log = [];
beforeEach(() => {
  log = [];
  vi.spyOn(console, 'error').mockImplementation((line = '') => log.push(line));
});

const shell = (name, script, rest = {}) => ({
  name,
  title: name,
  run: (job) => job.run('sh', ['-c', script]),
  ...rest,
});
const events = () =>
  log.flatMap(
    (line) =>
      line
        .match(/^(\w+) +([→✓✗])/)
        ?.slice(1)
        .join(' ') ?? [],
  );

test('a failure shows its output, stops what needs it and nothing else, and fails the run', async () => {
  const tasks = [
    shell('broken', 'echo the cause; exit 3', { lane: 'one' }),
    shell('needy', 'true', { needs: ['broken'] }),
    shell('next', 'echo unseen', { lane: 'one', spare: true }),
    shell('unasked', 'true'),
  ];
  await expect(runTasks(tasks, ['needy', 'next'], { summary: true })).rejects.toThrow(
    'failed: broken',
  );
  expect(events()).toEqual(['broken →', 'broken ✗', 'next →', 'next ✓']);
  expect(log.join('\n')).toMatch(/│ the cause\n.*exit code 3/);
  expect(log.join('\n')).not.toContain('unseen');
  expect(log.at(-1)).toMatch(/^All +0 s/);
  await expect(runTasks(tasks, ['absent'])).rejects.toThrow('no task "absent"');
});

test('tasks that do not need each other run side by side', async () => {
  await runTasks(
    [shell('a', 'true'), shell('b', 'true'), shell('c', 'true', { needs: ['a', 'b'] })],
    ['c'],
  );
  expect(events().slice(0, 2)).toEqual(['a →', 'b →']);
  expect(events().slice(4)).toEqual(['c →', 'c ✓']);
});

test('a build runs again only when its input or its output has changed', async () => {
  const dir = tempDir();
  const [input, output] = ['input', 'output'].map((name) => join(dir, name));
  const files = { reads: [relative(root, input)], writes: [relative(root, output)] };
  const name = randomUUID();
  onTestFinished(() => stampOf(name, files).remove());
  const run = vi.fn(async () => writeFileSync(output, 'built'));
  const counts = [];
  for (const change of [
    () => {},
    () => {},
    () => writeFileSync(input, 'new'),
    () => rmSync(output),
  ]) {
    change();
    await runTasks([{ name, title: 'build', files, run }], [name]);
    counts.push(run.mock.calls.length);
  }
  expect(counts).toEqual([1, 1, 2, 3]);
});
