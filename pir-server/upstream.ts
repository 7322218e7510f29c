// Reads the server's public routes, as any device could.
import { sha256 } from '#core/node.js';
import { toHex } from '../protocol/bytes.ts';
import { CATALOG, MAX_CATALOG_BYTES, MAX_FILE_BYTES } from '../protocol/catalog.ts';
import { asRefusal, Refusal, readRefusal } from '../protocol/errors.ts';
import { Directory } from '../protocol/network.ts';
import { type WholeCatalog, withAds } from '../protocol/pages.ts';
import { parseJson } from '../protocol/parse.ts';
import { filePath, ROUTES } from '../protocol/routes.ts';
import { peekDocument, Signed } from '../protocol/signed.ts';

const MAX_DIRECTORY_BYTES = 4 * 2 ** 20;
const DIRECTORY_TIMEOUT_MS = 10_000;
const FILE_TIMEOUT_MS = 120_000;

export interface Upstream {
  directory(): Promise<Directory>;
  catalog(hash: string): Promise<WholeCatalog>;
  file(hash: string, maxBytes: number): Promise<Uint8Array>;
}

/** Downloads in hand fail as soon as `stopping` fires. */
export function createUpstream(server: string, stopping: AbortSignal): Upstream {
  async function download(path: string, maxBytes: number, timeoutMs: number): Promise<Uint8Array> {
    const attempt = new AbortController();
    const stop = (): void => attempt.abort();
    const timer = setTimeout(() => attempt.abort(new Error('it took too long')), timeoutMs);
    stopping.addEventListener('abort', stop);
    try {
      stopping.throwIfAborted();
      const response = await fetch(new URL(path, server), { signal: attempt.signal });
      if (!response.ok) throw await readRefusal(response);
      return await readUpTo(response, maxBytes, path);
    } catch (error) {
      const { message } = ((error as Error).cause ?? error) as Error;
      throw asRefusal(error) ?? new Refusal('unreachable', `cannot read ${path}: ${message}`);
    } finally {
      clearTimeout(timer);
      stopping.removeEventListener('abort', stop);
    }
  }

  async function file(hash: string, maxBytes: number): Promise<Uint8Array> {
    const limit = Math.min(maxBytes, MAX_FILE_BYTES);
    const bytes = await download(filePath(hash), limit, FILE_TIMEOUT_MS);
    if (toHex(sha256(bytes)) === hash) return bytes;
    throw new Refusal('unreachable', `the file ${hash} arrived with another hash`);
  }

  return {
    file,
    async directory() {
      const bytes = await download(ROUTES.directory, MAX_DIRECTORY_BYTES, DIRECTORY_TIMEOUT_MS);
      return parseJson(Directory, bytes, 'the directory');
    },
    // Devices check the signature. Here a false catalog could only give answers that they discard.
    async catalog(hash) {
      const signed = parseJson(Signed, await file(hash, MAX_CATALOG_BYTES), 'the catalog');
      return withAds(peekDocument(CATALOG, signed), file);
    },
  };
}

async function readUpTo(response: Response, maxBytes: number, path: string): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of response.body ?? []) {
    length += chunk.length;
    if (length > maxBytes) throw new Refusal('too_large', `${path} is over ${maxBytes} bytes`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, length);
}
