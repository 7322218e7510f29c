// A creative is text and one raster image: no markup, and nothing to load.
// Bytes: version 1, the length of the JSON text as u16le, that text, then a WebP image or nothing.
import { z } from 'zod';
import { concat } from './bytes.ts';
import { Refusal } from './errors.ts';
import { encodeJson, parseJson } from './parse.ts';

export const MAX_CREATIVE_BYTES = 40_960;
export const CREATIVE_IMAGE_TYPE = 'image/webp';

/** In characters, as people count them. */
export const TEXT_LIMITS = { headline: 30, description: 90, advertiser: 25, url: 2048 } as const;

function text(limit: number): z.ZodString {
  return z.string().refine((value) => [...value].length <= limit, `is over ${limit} characters`);
}

/** Plain HTTP is allowed on this machine alone, for the demo's shop. */
export function isLandingUrl(value: string): boolean {
  if (!URL.canParse(value)) return false;
  const { protocol, hostname, username, password } = new URL(value);
  const local = ['127.0.0.1', 'localhost'].includes(hostname) || hostname.endsWith('.localhost');
  return !username && !password && (protocol === 'https:' || (protocol === 'http:' && local));
}

export const CreativeText = z.object({
  headline: text(TEXT_LIMITS.headline).min(1),
  description: text(TEXT_LIMITS.description),
  advertiser: text(TEXT_LIMITS.advertiser),
  url: text(TEXT_LIMITS.url).refine(isLandingUrl, 'needs an https address'),
});
export type CreativeText = z.infer<typeof CreativeText>;

export interface Creative extends CreativeText {
  image: Uint8Array | null;
}

export function encodeCreative({
  headline,
  description,
  advertiser,
  url,
  image,
}: Creative): Uint8Array {
  const json = encodeJson({ headline, description, advertiser, url });
  const header = Uint8Array.of(1, json.length & 0xff, json.length >>> 8);
  return concat([header, json, image ?? new Uint8Array()]);
}

export function decodeCreative(bytes: Uint8Array): Creative {
  const [version, low = 0, high = 0] = bytes;
  if (version !== 1) {
    throw new Refusal(
      'unknown_version',
      `this release cannot read version ${version} of a creative`,
    );
  }
  const end = 3 + low + 256 * high;
  const fields = parseJson(CreativeText, bytes.subarray(3, end), 'the creative');
  return { ...fields, image: end < bytes.length ? bytes.slice(end) : null };
}
