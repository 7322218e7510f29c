// Serves the built pages of web/, and the assets that they share.
import { join } from 'node:path';
import express, { type RequestHandler, Router } from 'express';
import { distPath } from '../../host/dist.ts';

const POLICY =
  "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

/** A module's page runs the WASM core, and may call a bank, an issuer or a mirror elsewhere. */
const MODULE_POLICY = `${POLICY}; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self' https: http://127.0.0.1:* http://localhost:*`;

function files(folder: string, policy: string, caching: string): RequestHandler {
  return express.static(distPath(join('web', folder)), {
    cacheControl: false,
    setHeaders(response) {
      response.set({
        'Content-Security-Policy': policy,
        'Referrer-Policy': 'no-referrer',
        'Cross-Origin-Opener-Policy': 'same-origin',
        'Cache-Control': caching,
      });
    },
  });
}

export function webRoutes(pages: readonly string[]): Router {
  // An asset's name holds its hash.
  const assets = files('assets', MODULE_POLICY, 'public, max-age=31536000, immutable');
  const router = Router().use('/assets', assets);
  for (const page of pages) {
    router.use(`/${page}`, files(page, page === 'console' ? POLICY : MODULE_POLICY, 'no-store'));
  }
  return router;
}
