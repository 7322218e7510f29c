// Serves the built pages of web/: the console, and the assets that pages share.

import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import express, { Router } from 'express';

/** Found from the core, which is in dist/ whether this file runs from there or from source. */
const WEB_DIR = join(dirname(createRequire(import.meta.url).resolve('#core/node.js')), '..', 'web');

const PAGE_HEADERS = {
  'Content-Security-Policy':
    "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
  'Referrer-Policy': 'no-referrer',
  'Cross-Origin-Opener-Policy': 'same-origin',
};

export function webRoutes(): Router {
  return Router().use(
    express.static(WEB_DIR, {
      cacheControl: false,
      setHeaders(response, path) {
        response.set(PAGE_HEADERS);
        // An asset's name holds its hash.
        if (!path.endsWith('.html'))
          response.set('Cache-Control', 'public, max-age=31536000, immutable');
      },
    }),
  );
}
