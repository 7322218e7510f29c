// Making a trustee, and joining it to a network on its own terms.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { z } from 'zod';
import * as core from '#core/node.js';
import { toHex } from '../protocol/bytes.ts';
import { Refusal } from '../protocol/errors.ts';
import { SIGMAS, Trustee } from '../protocol/manifest.ts';
import { Pins } from '../protocol/network.ts';
import { parse } from '../protocol/parse.ts';
import { Charter, fingerprint } from '../protocol/trustee-charter.ts';
import { keysPath, writeEnvelope } from './keys.ts';
import { record } from './log.ts';
import { type SessionOptions, withSession } from './session.ts';
import { Store, storePath } from './store.ts';

/** The trustee signs no epoch below these floors, whatever the operator's settings say. */
export const Policy = Pins.shape.floors;
export type Policy = z.infer<typeof Policy>;

export const DEFAULT_POLICY: Policy = { minBatch: 1024, ...SIGMAS.noised };

export const Membership = z.object({
  charter: Charter,
  /** Null for a trustee that works from files alone. */
  server: Pins.shape.server.nullable(),
  policy: Policy,
});
export type Membership = z.infer<typeof Membership>;

export async function makeEmptyFolder(dir: string): Promise<void> {
  if (existsSync(keysPath(dir)) || existsSync(storePath(dir))) {
    throw new Refusal('conflict', `${dir} already holds a trustee`);
  }
  await mkdir(dir, { recursive: true, mode: 0o700 });
}

/** Returns what the operator lists in its settings. It never replaces a trustee. */
export async function createTrustee(
  dir: string,
  { name, passphrase = null }: { name: string; passphrase?: string | null },
): Promise<Trustee> {
  const signing = core.newSigningKey();
  const trustee = parse(
    Trustee,
    { name, key: toHex(core.signingPublicKey(signing)) },
    'the trustee',
  );
  await makeEmptyFolder(dir);
  const contents = { signing: toHex(signing), epochSeeds: {}, noiseSeeds: {} };
  await writeEnvelope(keysPath(dir), { trustee, contents, passphrase });
  new Store(dir).close();
  return trustee;
}

/**
 * Pins a charter whose fingerprint the caller has compared. Joining again changes the fellow
 * trustees, the address or the policy, and keeps the spent set.
 */
export function joinNetwork(
  dir: string,
  terms: Membership,
  options: SessionOptions = {},
): Promise<void> {
  const membership = parse(Membership, terms, 'the terms of joining');
  const { charter, policy } = membership;
  return withSession(dir, options, async (session) => {
    const { store, self } = session;
    if (!charter.trustees.some(({ key }) => key === self.key)) {
      throw new Refusal('bad_config', `${charter.name} does not list this trustee's key yet`);
    }
    const before = findMembership(store)?.charter;
    if (before && before.operatorKey !== charter.operatorKey) {
      throw new Refusal('conflict', `${dir} serves another operator; use one folder a network`);
    }
    store.atomically(() => {
      store.setSetting('membership', membership);
      const detail = `${charter.name}, for ${describePolicy(policy)}`;
      record(session, { event: 'joined', subject: fingerprint(core, charter), detail });
    });
  });
}

export function describePolicy({ minBatch, viewSigma, flagSigma }: Policy): string {
  const noise = viewSigma + flagSigma > 0 ? `noise of σ ≥ ${viewSigma} and ${flagSigma}` : null;
  return `batches of ${minBatch} or more, with ${noise ?? 'or without noise'}`;
}

export function findMembership(store: Store): Membership | null {
  return parse(Membership.nullable(), store.setting('membership'), 'the store', 'bad_config');
}

export function membershipOf(store: Store): Membership {
  const membership = findMembership(store);
  if (membership) return membership;
  throw new Refusal('bad_config', 'this trustee has joined no network; use `trustee join`');
}
