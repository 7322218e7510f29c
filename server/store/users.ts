// People who can sign in, their sessions and API tokens, and recent attempts to sign in.
import { sql } from 'kysely';
import type { User } from '../../protocol/console/accounts.ts';
import { Refusal } from '../../protocol/errors.ts';
import type { Store } from './open.ts';

/** An API token has a name and no end; a session has an end and no name. */
export interface Credential {
  id: string;
  /** SHA-256 of the secret, which is never stored. */
  hash: string;
  user: string;
  name: string | null;
  created_at: number;
  expires_at: number | null;
}

export interface UserTables {
  /** `password` is a salted scrypt hash. */
  users: User & { password: string };
  credentials: Credential;
  sign_in_attempts: { key: string; count: number; expires_at: number };
}

export function listUsers(store: Store): Promise<User[]> {
  return store.selectFrom('users').select(['id', 'email', 'advertiser']).orderBy('email').execute();
}

export function findUser(
  store: Store,
  column: 'id' | 'email',
  value: string,
): Promise<UserTables['users'] | undefined> {
  return store.selectFrom('users').selectAll().where(column, '=', value).executeTakeFirst();
}

export async function insertUser(store: Store, user: UserTables['users']): Promise<void> {
  const added = await store
    .insertInto('users')
    .values(user)
    .onConflict((conflict) => conflict.column('email').doNothing())
    .returning('id')
    .executeTakeFirst();
  if (!added) throw new Refusal('conflict', `${user.email} can already sign in`);
}

export async function setPassword(store: Store, id: string, password: string): Promise<void> {
  await store.updateTable('users').set({ password }).where('id', '=', id).execute();
}

/** Their credentials go too. */
export async function deleteUser(store: Store, id: string): Promise<void> {
  await store.deleteFrom('users').where('id', '=', id).execute();
}

export async function insertCredential(store: Store, credential: Credential): Promise<void> {
  await store.insertInto('credentials').values(credential).execute();
}

export function findCredential(store: Store, hash: string): Promise<Credential | undefined> {
  return store.selectFrom('credentials').selectAll().where('hash', '=', hash).executeTakeFirst();
}

export function credentialsOf(store: Store, user: string): Promise<Credential[]> {
  return store
    .selectFrom('credentials')
    .selectAll()
    .where('user', '=', user)
    .orderBy('created_at')
    .execute();
}

export async function deleteCredentials(
  store: Store,
  credentials: { id: string }[],
): Promise<void> {
  for (const { id } of credentials) {
    await store.deleteFrom('credentials').where('id', '=', id).execute();
  }
}

export async function deleteExpiredSignIns(store: Store, now: number): Promise<void> {
  await store.deleteFrom('credentials').where('expires_at', '<=', now).execute();
  await store.deleteFrom('sign_in_attempts').where('expires_at', '<=', now).execute();
}

/** Counts an attempt, and returns the counter. `expiresAt` applies only to a new one. */
export function countAttempt(
  store: Store,
  key: string,
  expiresAt: number,
): Promise<{ count: number; expires_at: number }> {
  return store
    .insertInto('sign_in_attempts')
    .values({ key, count: 1, expires_at: expiresAt })
    .onConflict((conflict) =>
      conflict.column('key').doUpdateSet({ count: sql`sign_in_attempts.count + 1` }),
    )
    .returning(['count', 'expires_at'])
    .executeTakeFirstOrThrow();
}

export async function uncountAttempts(store: Store, keys: string[]): Promise<void> {
  await store
    .updateTable('sign_in_attempts')
    .set((values) => ({ count: values('count', '-', 1) }))
    .where('key', 'in', keys)
    .execute();
}
