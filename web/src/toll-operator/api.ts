// The operator's routes, with a token that lasts as long as the tab.
import { type Remote, remote } from '../../../protocol/remote.ts';

const KEY = 'toll-operator-token';

export function hasToken(): boolean {
  return sessionStorage.getItem(KEY) !== null;
}

export function setToken(token: string | null): void {
  if (token) sessionStorage.setItem(KEY, token);
  else sessionStorage.removeItem(KEY);
}

export function operator(token = sessionStorage.getItem(KEY) ?? ''): Remote {
  return remote((url, init) => fetch(url, init), location.origin, { token });
}
