// A backup is gzipped lines of JSON: a header, pages of rows, and an end mark. Bytes are base64.
import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { link, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { z } from 'zod';
import { asRefusal, Refusal } from '../../protocol/errors.ts';
import { parseJson } from '../../protocol/parse.ts';
import type { Page, Row } from '../store/dump.ts';

const Header = z.object({
  version: z.literal(1),
  kind: z.literal('blindtab backup'),
  time: z.int(),
  /** The text of the folder's two files. */
  settings: z.string(),
  keys: z.string(),
  migrations: z.array(z.string()),
});
export type Header = z.infer<typeof Header>;

const Bytes = z.object({ base64: z.string() }).transform((b) => Buffer.from(b.base64, 'base64'));
const Line = z.union([
  z.object({
    table: z.string(),
    rows: z.array(z.record(z.string(), z.union([z.string(), z.number(), z.null(), Bytes]))).min(1),
  }),
  z.object({ end: z.literal(true) }),
]);

/** Room for the largest published file in base64. */
const MAX_LINE_BYTES = 256 * 2 ** 20;

/** The file appears whole or not at all, is private, and never replaces another. */
export async function writeBackup(
  path: string,
  header: Header,
  pages: AsyncIterable<Page>,
): Promise<number> {
  let count = 0;
  async function* lines(): AsyncGenerator<string> {
    yield `${JSON.stringify(header)}\n`;
    for await (const { table, rows } of pages) {
      count += rows.length;
      yield `${JSON.stringify({ table, rows: rows.map(encodeRow) })}\n`;
    }
    yield '{"end":true}\n';
  }
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    const file = createWriteStream(draft, { flags: 'wx', mode: 0o600, flush: true });
    await pipeline(lines(), createGzip({ level: 1 }), file);
    await link(draft, path);
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === 'EEXIST') throw new Refusal('conflict', `${path} already exists`);
    if (syscall && /^(open|write|link|fsync)/.test(syscall)) {
      throw new Refusal('bad_request', `cannot write ${path} (${code})`);
    }
    throw error;
  } finally {
    await rm(draft, { force: true });
  }
  return count;
}

function encodeRow(row: Row): Record<string, unknown> {
  const encode = (value: Row[string]): unknown =>
    value instanceof Uint8Array ? { base64: Buffer.from(value).toString('base64') } : value;
  return Object.fromEntries(Object.entries(row).map(([name, value]) => [name, encode(value)]));
}

/** `pages` throws if the file is damaged or cut short, so load it in a transaction. */
export async function withBackup<T>(
  path: string,
  use: (header: Header, pages: AsyncIterable<Page>) => Promise<T>,
): Promise<T> {
  const lines = readLines(path);
  async function* pages(): AsyncGenerator<Page> {
    let isWhole = false;
    // Read past the end mark, since gzip's checksum comes last.
    for await (const text of lines) {
      const line = parseJson(Line, text, path, 'bad_backup');
      isWhole = 'end' in line;
      if (!('end' in line)) yield line;
    }
    if (!isWhole) throw new Refusal('bad_backup', `${path} is cut short`);
  }
  try {
    const first = await lines.next();
    return await use(parseJson(Header, first.value ?? '', path, 'bad_backup'), pages());
  } finally {
    await lines.return(undefined);
  }
}

async function* readLines(path: string): AsyncGenerator<Buffer> {
  const text = createGunzip();
  // A failure of either stream comes out of the loop below.
  pipeline(createReadStream(path), text).catch(() => {});
  let parts: Buffer[] = [];
  let length = 0;
  try {
    for await (let chunk of text as AsyncIterable<Buffer>) {
      for (let end = chunk.indexOf('\n'); end >= 0; end = chunk.indexOf('\n')) {
        yield Buffer.concat([...parts, chunk.subarray(0, end)]);
        [parts, length, chunk] = [[], 0, chunk.subarray(end + 1)];
      }
      parts.push(chunk);
      length += chunk.length;
      if (length > MAX_LINE_BYTES) throw new Refusal('too_large', `a line of ${path} is too long`);
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') throw new Refusal('not_found', `${path} does not exist`);
    throw asRefusal(error) ?? new Refusal('bad_backup', `${path} is no whole backup: ${message}`);
  }
}
