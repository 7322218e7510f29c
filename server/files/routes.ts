// Serves published files. A name is a hash, so any cache may keep the reply for ever.
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { Router } from 'express';
import { LRUCache } from 'lru-cache';
import { Hash } from '../../protocol/bytes.ts';
import { parse } from '../../protocol/parse.ts';
import { ROUTES } from '../../protocol/routes.ts';
import type { Context } from '../context.ts';
import { getFile } from '../store/files.ts';

interface Served {
  plain: Uint8Array;
  /** JSON shrinks to a quarter. Keys, masks and images do not shrink. */
  gzipped: Uint8Array | null;
}

export function fileRoutes({ store }: Context): Router {
  const cache = new LRUCache<string, Served>({
    maxSize: 256 * 2 ** 20,
    sizeCalculation: ({ plain, gzipped }) => 1 + plain.length + (gzipped?.length ?? 0),
    ignoreFetchAbort: true,
    async fetchMethod(hash) {
      const plain = await getFile(store, hash);
      const isJson = plain[0] === 0x7b && plain[1] === 0x22;
      return { plain, gzipped: isJson ? await promisify(gzip)(plain) : null };
    },
  });

  return Router().get(`${ROUTES.files}/:hash`, async (request, response) => {
    const { plain, gzipped } = await cache.forceFetch(parse(Hash, request.params.hash, 'the hash'));
    response.type('application/octet-stream').vary('Accept-Encoding');
    response.set('Cache-Control', 'public, max-age=31536000, immutable');
    if (gzipped && request.acceptsEncodings('gzip')) {
      response.set('Content-Encoding', 'gzip').end(gzipped);
    } else {
      response.end(plain);
    }
  });
}
