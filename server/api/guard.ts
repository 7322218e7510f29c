// What stands before every handler: no request from another site, and a credential of enough rank.
import type { CookieOptions, Request } from 'express';
import { API_BASE, type Operation } from '../../protocol/console/operations.ts';
import { Refusal } from '../../protocol/errors.ts';
import { type Caller, callerOf } from '../accounts/sessions.ts';
import type { Context } from '../context.ts';
import { bearerToken } from '../http/admin.ts';

export const SESSION_COOKIE = 'blindtab_session';

/** Its path keeps it off the routes that devices use. */
export function cookieOptions(request: Request): CookieOptions {
  const secure = request.secure || (request.get('origin')?.startsWith('https:') ?? false);
  return { path: API_BASE, httpOnly: true, sameSite: 'strict', secure };
}

/** Browsers say where a request comes from. Other programs say nothing, and hold no cookie. */
export function refuseOtherSites({ config }: Context, request: Request): void {
  const [site, origin] = [request.get('sec-fetch-site'), request.get('origin')];
  const hosts = [request.host, config.publicUrl && new URL(config.publicUrl).host];
  const isOwn = site
    ? site === 'same-origin' || site === 'none'
    : !origin || (URL.canParse(origin) && hosts.includes(new URL(origin).host));
  if (!isOwn) throw new Refusal('forbidden', 'the API takes no request from another site');
}

export async function admit(
  context: Context,
  request: Request,
  { access }: Operation,
): Promise<Caller | null> {
  if (access === 'anyone') return null;
  const cookie = request
    .get('cookie')
    ?.match(new RegExp(`(?:^|; *)${SESSION_COOKIE}=([\\w-]+)`))?.[1];
  const secret = bearerToken(request) ?? cookie;
  const caller = secret ? await callerOf(context, secret) : null;
  if (!caller) throw new Refusal('unauthorized', 'sign in, or send a valid API token');
  if (access === 'operator' && caller.scope !== null) {
    throw new Refusal('forbidden', 'only the operator may do this');
  }
  return caller;
}
