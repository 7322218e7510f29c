import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { declarations, loader, readExports } from '../../scripts/lib/addon-exports.mjs';
import { tempDir } from '../support/folders.ts';

const line = (kind, name, def) => `${JSON.stringify({ kind, name, def, js_doc: '' })}\n`;

test('declares each export once when two compilers wrote the list together', () => {
  const sign = line('fn', 'sign', 'function sign(): void');
  const session = line('struct', 'Session', '');
  const answer = line('impl', 'Session', 'answer(): void');
  const path = join(tempDir(), 'exports');
  writeFileSync(path, [sign, session, sign, answer, session, answer].join(''));

  const exports = readExports(path);
  expect(loader('cash', exports)).toContain('export const { sign, Session } = addon;');
  expect(declarations(exports).match(/sign|answer/g)).toEqual(['sign', 'answer']);
});
