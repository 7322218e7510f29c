// What the page's parts share: its car, its server, and what the link that opened it carried.
import * as core from '#core/wasm-attest.js';
import { openCar } from '../../../apps/attest/car.ts';
import { type Remote, remote } from '../../../protocol/remote.ts';
import { browserShelf } from '../shared/shelf.ts';

export const car = openCar({ core, shelf: browserShelf });

/** A toll or ride operator serves this page too, and its issuer may be elsewhere: `?issuer=URL`. */
function issuerOrigin(): string {
  const named = new URLSearchParams(location.search).get('issuer') ?? '';
  return /^https?:/i.test(named) && URL.canParse(named) ? new URL(named).origin : location.origin;
}

export const server = remote(fetch, issuerOrigin());
/** The operator's token is for this origin alone. */
export const IS_OWN_ISSUER = server.url === location.origin;

export function operatorWith(token: string): Remote {
  return remote(fetch, location.origin, { token });
}

export interface Link {
  /** An invitation. */
  code: string;
  /** The operator's. It is kept in memory only. */
  token: string;
}

/** Reads `#code=…` or `#token=…`, and takes it out of the address bar and the history. */
export function takeLink(): Link {
  const fields = new URLSearchParams(location.hash.slice(1));
  const link = { code: fields.get('code') ?? '', token: fields.get('token') ?? '' };
  if (link.code || link.token) history.replaceState(null, '', location.pathname + location.search);
  return IS_OWN_ISSUER ? link : { ...link, token: '' };
}
