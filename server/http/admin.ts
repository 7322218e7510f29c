// The operator's credential.
import { timingSafeEqual } from 'node:crypto';
import type { Request, RequestHandler } from 'express';
import { sha256 } from '#core/node.js';
import { toUtf8 } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import type { Context } from '../context.ts';

export function bearerToken(request: Request): string | null {
  return request.get('authorization')?.match(/^Bearer (\S+)$/i)?.[1] ?? null;
}

export function isAdminToken({ keys }: Context, token: string): boolean {
  return isSameToken(token, keys.admin);
}

export function isSameToken(given: string, expected: string): boolean {
  return timingSafeEqual(sha256(toUtf8(given)), sha256(toUtf8(expected)));
}

export function requireAdmin(context: Context): RequestHandler {
  return (request, _response, next) => {
    if (!isAdminToken(context, bearerToken(request) ?? '')) {
      throw new Refusal('unauthorized', "this route needs the operator's token");
    }
    next();
  };
}
