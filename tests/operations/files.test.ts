import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readInputFile, writeOutputFile } from '../../host/files.ts';
import { tempDir } from '../support/folders.ts';
import { refused } from '../support/refused.ts';

test('a path that cannot be read is refused with its cause', async () => {
  const dir = tempDir();
  writeFileSync(join(dir, 'long'), 'four');
  await expect(readInputFile(join(dir, 'none'), 9)).rejects.toEqual(refused('not_found', 'none'));
  await expect(readInputFile(dir, 2 ** 20)).rejects.toEqual(refused('bad_request', 'is a folder'));
  await expect(readInputFile(join(dir, 'long'), 3)).rejects.toEqual(refused('too_large'));
});

test('a failed write names its cause, and leaves no copy of the data', async () => {
  const dir = tempDir();
  mkdirSync(join(dir, 'folder'));
  const write = (path) => writeOutputFile(join(dir, path), 'a secret');
  await expect(write('none/file')).rejects.toEqual(refused('not_found', 'none does not exist'));
  await expect(write('folder')).rejects.toEqual(refused('bad_request', 'is a folder'));
  expect(readdirSync(dir)).toEqual(['folder']);
});
