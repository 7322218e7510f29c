// Sessions, tokens, advertisers, the people who sign in, and the audit log.
import type { Session, User } from '../../../protocol/console/accounts.ts';
import { Refusal } from '../../../protocol/errors.ts';
import { dateOf, dayOf } from '../../../protocol/time.ts';
import { hashPassword } from '../../accounts/passwords.ts';
import {
  type Caller,
  checkPassword,
  issueCredential,
  SESSION_MS,
} from '../../accounts/sessions.ts';
import {
  addAdvertiser,
  addUser,
  audited,
  removeUser,
  requireUser,
  resetPassword,
} from '../../accounts/users.ts';
import { addressOf } from '../../admission/address.ts';
import { byId } from '../../campaigns/book.ts';
import type { Context } from '../../context.ts';
import { findAdvertiser, listAdvertisers } from '../../store/advertisers.ts';
import { readAudit, recordAudit } from '../../store/audit.ts';
import {
  type Credential,
  credentialsOf,
  deleteCredentials,
  listUsers,
  setPassword,
} from '../../store/users.ts';
import { type Handlers, scopeOf } from '../call.ts';
import { cookieOptions, SESSION_COOKIE } from '../guard.ts';

const MAX_TOKENS = 50;

async function sessionOf({ store, config, now }: Context, user: User | null): Promise<Session> {
  const { name, campaigns, privacy } = config;
  return {
    email: user?.email ?? null,
    advertiser: user?.advertiser ? await findAdvertiser(store, user.advertiser) : null,
    network: {
      name,
      currency: campaigns.currency,
      profile: privacy.profile,
      today: dateOf(dayOf(now())),
    },
  };
}

/** A token that leaks must not be able to make others, or to lock its owner out. */
function signedInPerson({ user, credential }: Caller): User {
  if (user && credential?.name === null) return user;
  throw new Refusal('forbidden', 'sign in with a password to do this');
}

async function tokensOf({ store }: Context, { user }: Caller): Promise<Credential[]> {
  return user ? (await credentialsOf(store, user.id)).filter(({ name }) => name !== null) : [];
}

export const accountHandlers = {
  async signIn({ context, input, request, response }) {
    const user = await checkPassword(context, input.email, input.password, addressOf(request));
    const { secret } = await issueCredential(context.store, user, null);
    response.cookie(SESSION_COOKIE, secret, { ...cookieOptions(request), maxAge: SESSION_MS });
    return sessionOf(context, user);
  },

  getSession: ({ context, caller }) => sessionOf(context, caller.user),

  async signOut({ context, caller: { credential }, request, response }) {
    if (credential?.name === null) await deleteCredentials(context.store, [credential]);
    response.clearCookie(SESSION_COOKIE, cookieOptions(request));
  },

  async changePassword({ context, caller, input, request }) {
    const { id, email } = signedInPerson(caller);
    await checkPassword(context, email, input.current, addressOf(request)).catch((error) => {
      // 401 would mean that the session has ended.
      throw error.code === 'unauthorized'
        ? new Refusal('forbidden', 'the current password is wrong')
        : error;
    });
    const hash = await hashPassword(input.password);
    const entry = {
      actor: caller.actor,
      advertiser: caller.scope,
      action: 'password changed',
      detail: email,
    };
    await audited(context, entry, async (tx) => {
      await setPassword(tx, id, hash);
      const sessions = (await credentialsOf(tx, id)).filter(({ name }) => name === null);
      await deleteCredentials(
        tx,
        sessions.filter((session) => session.id !== caller.credential?.id),
      );
    });
  },

  async listTokens({ context, caller }) {
    const tokens = await tokensOf(context, caller);
    return tokens.map(({ id, name, created_at }) => ({
      id,
      name: name ?? '',
      created: created_at,
    }));
  },

  async createToken({ context, caller, input: { name } }) {
    const user = signedInPerson(caller);
    if ((await tokensOf(context, caller)).length >= MAX_TOKENS) {
      throw new Refusal('conflict', `you have ${MAX_TOKENS} tokens; revoke one first`);
    }
    const { id, created_at, secret } = await issueCredential(context.store, user, name);
    await recordAudit(context.store, [
      {
        at: context.now(),
        actor: caller.actor,
        advertiser: caller.scope,
        action: 'token made',
        detail: name,
      },
    ]);
    return { id, name, created: created_at, token: secret };
  },

  async deleteToken({ context, caller, input }) {
    const token = (await tokensOf(context, caller)).find(({ id }) => id === input.id);
    if (!token) throw new Refusal('not_found', `you have no token ${input.id}`);
    const entry = {
      actor: caller.actor,
      advertiser: caller.scope,
      action: 'token revoked',
      detail: token.name ?? '',
    };
    await audited(context, entry, (tx) => deleteCredentials(tx, [token]));
  },

  listAdvertisers: ({ context }) => listAdvertisers(context.store),

  createAdvertiser: ({ context, caller, input }) =>
    addAdvertiser(context, caller.actor, input.name),

  listUsers: ({ context }) => listUsers(context.store),

  async createUser({ context, caller, input: { email, advertiser } }) {
    const owner = advertiser && (await findAdvertiser(context.store, advertiser)).id;
    return addUser(context, caller.actor, email, owner);
  },

  resetPassword: async ({ context, caller, input }) =>
    resetPassword(context, caller.actor, await requireUser(context.store, 'id', input.id)),

  deleteUser: async ({ context, caller, input }) =>
    removeUser(context, caller.actor, await requireUser(context.store, 'id', input.id)),

  async listAudit(call) {
    const { store } = call.context;
    const advertisers = byId(await listAdvertisers(store));
    const entries = await readAudit(store, await scopeOf(call), call.input);
    return entries.map((entry) => ({
      ...entry,
      advertiser: advertisers.get(entry.advertiser ?? '')?.name ?? null,
    }));
  },
} satisfies Partial<Handlers>;
