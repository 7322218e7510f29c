// The operator's changes to advertisers and to who may sign in.
import type { User } from '../../protocol/console/accounts.ts';
import { Refusal } from '../../protocol/errors.ts';
import type { Context } from '../context.ts';
import { type Advertiser, insertAdvertisers } from '../store/advertisers.ts';
import { recordAudit } from '../store/audit.ts';
import { newId } from '../store/ids.ts';
import { atomically, type Store } from '../store/open.ts';
import {
  credentialsOf,
  deleteCredentials,
  deleteUser,
  findUser,
  insertUser,
  setPassword,
} from '../store/users.ts';
import { hashPassword, newPassword } from './passwords.ts';

/** Makes a change and its audit entry together. */
export function audited(
  { store, now }: Context,
  entry: { actor: string; advertiser: string | null; action: string; detail: string },
  change: (tx: Store) => Promise<void>,
): Promise<void> {
  return atomically(store, async (tx) => {
    await change(tx);
    await recordAudit(tx, [{ ...entry, at: now() }]);
  });
}

export async function addAdvertiser(
  context: Context,
  actor: string,
  name: string,
): Promise<Advertiser> {
  const advertiser = { id: newId(), name, revision: 0 };
  const entry = { actor, advertiser: advertiser.id, action: 'advertiser added', detail: name };
  await audited(context, entry, (tx) => insertAdvertisers(tx, [advertiser]));
  return advertiser;
}

/** With no advertiser, the person is an operator. */
export async function addUser(
  context: Context,
  actor: string,
  email: string,
  advertiser: string | null,
): Promise<User & { password: string }> {
  const user = { id: newId(), email, advertiser };
  const password = newPassword();
  const hash = await hashPassword(password);
  const entry = {
    actor,
    advertiser,
    action: advertiser ? 'sign-in added' : 'operator added',
    detail: email,
  };
  await audited(context, entry, (tx) => insertUser(tx, { ...user, password: hash }));
  return { ...user, password };
}

export async function requireUser(
  store: Store,
  column: 'id' | 'email',
  value: string,
): Promise<User> {
  const user = await findUser(store, column, value);
  if (!user) throw new Refusal('not_found', `nobody signs in as ${value}`);
  return { id: user.id, email: user.email, advertiser: user.advertiser };
}

/** Revokes the person's sessions and tokens too, in case someone else made them. */
export async function resetPassword(
  context: Context,
  actor: string,
  user: User,
): Promise<User & { password: string }> {
  const password = newPassword();
  const hash = await hashPassword(password);
  const entry = {
    actor,
    advertiser: user.advertiser,
    action: 'password reset',
    detail: user.email,
  };
  await audited(context, entry, async (tx) => {
    await setPassword(tx, user.id, hash);
    await deleteCredentials(tx, await credentialsOf(tx, user.id));
  });
  return { ...user, password };
}

export function removeUser(context: Context, actor: string, user: User): Promise<void> {
  const entry = {
    actor,
    advertiser: user.advertiser,
    action: 'sign-in removed',
    detail: user.email,
  };
  return audited(context, entry, (tx) => deleteUser(tx, user.id));
}
