// Reads a body in steps, so that its first bytes can decide whether the rest is worth reading.
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { Refusal } from '../protocol/errors.ts';

/** A sender earns a millisecond for each 16 bytes, so about 128 kbit/s is always enough. */
const BYTES_PER_MS = 16;

export const PATIENCE_MS = 10_000;

/**
 * Fills `into` from the body, and returns how many bytes that took: fewer if the body ended.
 * Throws `too_slow` once the sender is silent for `patienceMs`, or that far behind the least rate.
 */
export async function readInto(
  request: IncomingMessage,
  into: Uint8Array,
  patienceMs = PATIENCE_MS,
  onProgress?: (filled: number) => void,
): Promise<number> {
  const started = performance.now();
  let filled = 0;
  while (filled < into.length) {
    const ready = Math.min(request.readableLength, into.length - filled);
    if (ready > 0) {
      into.set(request.read(ready), filled);
      filled += ready;
      onProgress?.(filled);
    } else if (request.complete) {
      break;
    } else {
      const behindMs = performance.now() - started - filled / BYTES_PER_MS;
      await moreData(request, patienceMs - Math.max(behindMs, 0));
    }
  }
  return filled;
}

async function moreData(request: IncomingMessage, withinMs: number): Promise<void> {
  if (request.destroyed) throw new Refusal('too_slow', 'the upload was broken off');
  const waiting = new AbortController();
  const timer = setTimeout(() => waiting.abort(), Math.max(withinMs, 0));
  try {
    const readable = once(request, 'readable', { signal: waiting.signal });
    request.read(0);
    await readable;
  } catch {
    throw new Refusal('too_slow', 'the upload came too slowly or was broken off');
  } finally {
    clearTimeout(timer);
  }
}
