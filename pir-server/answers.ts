// The route that answers requests. It holds a bounded number, and reads none of the wrong size.
import type { Request, RequestHandler } from 'express';
import { pirCheckRequest, pirShape } from '#core/node.js';
import { readBody } from '../host/http.ts';
import { toHex } from '../protocol/bytes.ts';
import { asRefusal, Refusal } from '../protocol/errors.ts';
import type { Library } from './library.ts';
import type { Metrics } from './metrics.ts';
import { createPasses } from './passes.ts';

/** The version byte and the catalog's hash. */
const HEADER_BYTES = 33;
const LARGEST_REQUEST = pirShape({ shardSize: 4096, symbols: 2048, blocks: 32 }).requestBytes;

export interface Limits {
  /** The most requests in hand at once. */
  queue: number;
  /** How long a request may wait for its catalog to be built. */
  patienceMs: number;
}

export function answerRoute(library: Library, metrics: Metrics, limits: Limits): RequestHandler {
  let inHand = 0;
  const enqueue = createPasses((requests, seconds) => {
    metrics.passSize.observe(requests);
    metrics.passSeconds.observe(seconds);
  });

  async function answer(request: Request, length: number): Promise<Uint8Array | undefined> {
    const catalog = await peekCatalog(request);
    // Requests for an edition that is being built must leave room for the other editions.
    const patienceMs = inHand <= Math.ceil(limits.queue / 2) ? limits.patienceMs : 0;
    const database = await library.open(catalog, patienceMs);
    const expected = database.requestBytes;
    if (length !== expected) {
      throw new Refusal('bad_length', `PIR request: expected ${expected} bytes, found ${length}`);
    }
    const bytes = await readBody(request, expected);
    pirCheckRequest(database.params, bytes);
    return enqueue(database, bytes, () => !request.socket.destroyed);
  }

  async function admit(request: Request): Promise<Uint8Array | undefined> {
    const length = statedLength(request);
    if (inHand >= limits.queue) throw new Refusal('busy', "the PIR server's queue is full", 1);
    metrics.inHand.set(++inHand);
    try {
      return await answer(request, length);
    } finally {
      metrics.inHand.set(--inHand);
    }
  }

  return async (request, response) => {
    try {
      const bytes = await admit(request);
      metrics.requests.inc({ outcome: bytes ? 'answered' : 'abandoned' });
      response.type('application/octet-stream').end(bytes);
    } catch (error) {
      metrics.requests.inc({ outcome: asRefusal(error)?.code ?? 'internal' });
      throw error;
    }
  };
}

function statedLength(request: Request): number {
  const length = Number(request.headers['content-length'] ?? 0);
  if (length > LARGEST_REQUEST) {
    throw new Refusal('too_large', `no PIR request is over ${LARGEST_REQUEST} bytes`);
  }
  if (length < HEADER_BYTES) {
    const rule = `a PIR request needs a Content-Length of at least ${HEADER_BYTES}`;
    throw new Refusal('bad_length', rule);
  }
  return length;
}

/** The catalog that a request names, which fixes its size. The body is left whole to be read. */
async function peekCatalog(request: Request): Promise<string> {
  const header = await new Promise<Buffer | null>((resolve) => {
    const look = (): void => {
      const bytes: Buffer | null = request.read(HEADER_BYTES);
      if (!bytes && !request.destroyed) return;
      request.off('readable', look).off('close', look);
      if (bytes) request.unshift(bytes);
      resolve(bytes);
    };
    request.on('readable', look).on('close', look);
  });
  if (!header) throw new Refusal('bad_request', 'the body was cut short');
  if (header[0] !== 1) {
    const message = `this release cannot read version ${header[0]} of a PIR request`;
    throw new Refusal('unknown_version', message);
  }
  return toHex(header.subarray(1));
}
