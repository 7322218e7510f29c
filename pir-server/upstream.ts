// Reads the server's public routes, as any device could.
import { sha256 } from '#core/node.js';
import { toHex } from '../protocol/bytes.ts';
import { CATALOG, MAX_CATALOG_BYTES, MAX_FILE_BYTES } from '../protocol/catalog.ts';
import { Refusal } from '../protocol/errors.ts';
import { Directory } from '../protocol/network.ts';
import { type WholeCatalog, withAds } from '../protocol/pages.ts';
import { parseJson } from '../protocol/parse.ts';
import { remote } from '../protocol/remote.ts';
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
  const download = (path: string, maxBytes: number, timeoutMs: number): Promise<Uint8Array> =>
    remote(fetch, server, { timeoutMs, signal: stopping }).bytes(path, maxBytes);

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
