// The edge: untrusted values become typed ones here, or a refusal that names the field.
import type { z } from 'zod';
import { fromUtf8, toUtf8 } from './bytes.ts';
import { type ErrorCode, Refusal } from './errors.ts';

/** `what` names the value in messages. A `version` that the schema lacks gets its own code. */
export function parse<T>(
  schema: z.ZodType<T>,
  value: unknown,
  what: string,
  code: ErrorCode = 'bad_request',
): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;

  const version = (value as { version?: unknown } | null)?.version;
  const { issues } = result.error;
  if (typeof version === 'number' && issues.some(({ path }) => path.join() === 'version')) {
    throw new Refusal('unknown_version', `this release cannot read version ${version} of ${what}`);
  }
  const faults = issues
    .slice(0, 3)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message));
  throw new Refusal(code, `${what}: ${faults.join('; ')}`);
}

export function parseJson<T>(
  schema: z.ZodType<T>,
  json: string | Uint8Array,
  what: string,
  code: ErrorCode = 'bad_request',
): T {
  let value: unknown;
  try {
    value = JSON.parse(typeof json === 'string' ? json : fromUtf8(json));
  } catch {
    throw new Refusal(code, `${what} is not JSON`);
  }
  return parse(schema, value, what, code);
}

export function encodeJson(value: unknown): Uint8Array {
  return toUtf8(JSON.stringify(value));
}
