// Who is asking: checks passwords under a rate limit, and makes and looks up sessions and tokens.
// These run on real time, so that a demo's fast clock signs nobody out.
import { createHmac, randomBytes } from 'node:crypto';
import { sha256 } from '#core/node.js';
import { toHex, toUtf8 } from '../../protocol/bytes.ts';
import type { User } from '../../protocol/console/accounts.ts';
import { Refusal } from '../../protocol/errors.ts';
import { dayOf, HOUR_MS } from '../../protocol/time.ts';
import { type Address, prefixCell } from '../admission/address.ts';
import type { Context } from '../context.ts';
import { isAdminToken } from '../http/admin.ts';
import type { Scope } from '../store/advertisers.ts';
import { newId } from '../store/ids.ts';
import type { Store } from '../store/open.ts';
import {
  type Credential,
  countAttempt,
  deleteExpiredSignIns,
  findCredential,
  findUser,
  insertCredential,
  uncountAttempts,
} from '../store/users.ts';
import { isPassword } from './passwords.ts';
import { requireUser } from './users.ts';

export const SESSION_MS = 12 * HOUR_MS;
const WINDOW_MS = HOUR_MS / 4;
/** Wrong passwords in a window. The first is lowest, so that one stranger cannot lock a person out. */
export const ATTEMPTS = { accountFromNetwork: 5, network: 30, account: 50 };

export interface Caller {
  /** Their advertiser, or null for an operator. */
  scope: Scope;
  /** What the audit log calls them. */
  actor: string;
  /** Both null for the operator's token from `keys.json`. */
  user: User | null;
  credential: Credential | null;
}

export async function callerOf(context: Context, secret: string): Promise<Caller | null> {
  if (isAdminToken(context, secret))
    return { scope: null, actor: 'operator', user: null, credential: null };
  const credential = await findCredential(context.store, hashOf(secret));
  if (!credential || (credential.expires_at ?? Infinity) <= Date.now()) return null;
  const user = await requireUser(context.store, 'id', credential.user);
  const actor = credential.name === null ? user.email : `${user.email} (token ${credential.name})`;
  return { scope: user.advertiser, actor, user, credential };
}

export async function checkPassword(
  { store, keys }: Context,
  email: string,
  password: string,
  address: Address | null,
): Promise<User> {
  const now = Date.now();
  await deleteExpiredSignIns(store, now);
  const network = prefixCell(keys.token, dayOf(now), address);
  const subjects = { accountFromNetwork: `${network} ${email}`, network, account: email };
  const counted: string[] = [];
  // Counted before the check, or guesses sent side by side would all be tried.
  for (const [limit, subject] of Object.entries(subjects)) {
    const key = createHmac('sha256', keys.admin).update(`${limit} ${subject}`).digest('hex');
    const { count, expires_at } = await countAttempt(store, key, now + WINDOW_MS);
    if (count > ATTEMPTS[limit as keyof typeof ATTEMPTS]) {
      const seconds = Math.ceil((expires_at - now) / 1000);
      const wait = `${Math.ceil(seconds / 60)} min`;
      throw new Refusal('rate_limited', `too many wrong passwords; try again in ${wait}`, seconds);
    }
    counted.push(key);
  }

  const user = await findUser(store, 'email', email);
  if (!(await isPassword(password, user?.password)) || !user) {
    throw new Refusal('unauthorized', 'the e-mail address or the password is wrong');
  }
  await uncountAttempts(store, counted);
  return { id: user.id, email, advertiser: user.advertiser };
}

/** With a name it is an API token, and with null a session. */
export async function issueCredential(
  store: Store,
  user: User,
  name: string | null,
): Promise<Credential & { secret: string }> {
  const secret = `blindtab_${randomBytes(32).toString('base64url')}`;
  const created_at = Date.now();
  const expires_at = name === null ? created_at + SESSION_MS : null;
  const credential = {
    id: newId(),
    hash: hashOf(secret),
    user: user.id,
    name,
    created_at,
    expires_at,
  };
  await insertCredential(store, credential);
  return { ...credential, secret };
}

function hashOf(secret: string): string {
  return toHex(sha256(toUtf8(secret)));
}
