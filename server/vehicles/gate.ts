// One account for each vehicle. An operator asks for an attestation before it issues tokens, and
// learns only that no other account has the same vehicle in this epoch.
import { randomBytes } from 'node:crypto';
import * as core from '#core/attest.js';
import { checkSerial, followIssuer, type Published } from '../../protocol/attest/follow.ts';
import {
  type Period,
  periodOf,
  type VehicleChallenge,
  type VehicleIssuer,
} from '../../protocol/attest/gate.ts';
import { fromHex, toHex } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import { isPassing, remote } from '../../protocol/remote.ts';
import { HOUR_MS } from '../../protocol/time.ts';
import type { Context } from '../context.ts';
import {
  type AccountKey,
  type AccountRow,
  admitAccount,
  dropAccounts,
  ensureAccount,
  getAccount,
  otherPseudonyms,
  raiseSerial,
} from '../store/attest/gate.ts';
import { atomically } from '../store/open.ts';

export interface GateTerms {
  issuer: VehicleIssuer;
  /** Unique to this operator. Two who share a name can link their users. */
  service: string;
  period: Period;
}

/** The caller has authenticated `account`. Each call may ask the issuer, so make none in a transaction. */
export interface VehicleGate {
  challenge(account: string): Promise<VehicleChallenge>;
  /** Throws `bad_attestation`, `vehicle_revoked` or `vehicle_taken`. It is safe to repeat. */
  admit(account: string, attestation: Uint8Array): Promise<void>;
  /** Throws `attestation_required`, or `vehicle_revoked` if its vehicle has been listed since. */
  require(account: string): Promise<void>;
}

/** How long the last list serves while the issuer cannot be reached. */
const GRACE_MS = HOUR_MS;
/** An issuer that hangs would otherwise make every request wait for the timeout. */
const PAUSE_MS = 30_000;
const TIMEOUT_MS = 10_000;

type Trust = Published<core.IssuerKey, core.RevocationList>;

export function vehicleGate(
  { store, now }: Pick<Context, 'store' | 'now'>,
  { issuer, service, period }: GateTerms,
): VehicleGate {
  const follow = followIssuer(
    core,
    remote(fetch, issuer.url, { timeoutMs: TIMEOUT_MS }),
    issuer.id,
  );
  let last: { trust: Trust; at: number } | undefined;
  let pausedUntil = 0;
  let prepared: { trust: Trust; epoch: number; verifier: core.Verifier } | undefined;

  const keyOf = (account: string): AccountKey => ({
    service,
    epoch: periodOf(period, now()),
    account,
  });
  const vehicleOf = (row: AccountRow | undefined): Uint8Array | null =>
    row?.issuer === issuer.id ? row.pseudonym : null;

  async function currentTrust(): Promise<Trust> {
    if (last && now() < Math.min(pausedUntil, last.at + GRACE_MS)) return last.trust;
    try {
      last = { trust: await follow(), at: now() };
    } catch (error) {
      if (!last || !isPassing(error) || now() - last.at > GRACE_MS) throw error;
      pausedUntil = now() + PAUSE_MS;
    }
    return last.trust;
  }

  async function verifierFor(epoch: number): Promise<core.Verifier> {
    const trust = await currentTrust();
    if (prepared?.trust === trust && prepared.epoch === epoch) return prepared.verifier;
    const serial = trust.list.serial();
    checkSerial(serial, await raiseSerial(store, { service, issuer: issuer.id, serial }));
    // A replica whose clock is behind may still be in the epoch before.
    await dropAccounts(store, service, epoch - 1);
    const verifier = new core.Verifier(trust.key, trust.list, core.epochBasename(service, epoch));
    prepared = { trust, epoch, verifier };
    return verifier;
  }

  return {
    async challenge(account) {
      const key = keyOf(account);
      const row =
        (await getAccount(store, key)) ?? (await ensureAccount(store, key, toHex(randomBytes(32))));
      const admitted = vehicleOf(row) !== null;
      return { issuer: issuer.id, service, period, epoch: key.epoch, nonce: row.nonce, admitted };
    },

    async admit(account, attestation) {
      const key = keyOf(account);
      const row = await getAccount(store, key);
      if (!row) throw new Refusal('bad_attestation', `ask for this ${period}'s challenge first`);
      const pseudonym = (await verifierFor(key.epoch)).verify(attestation, fromHex(row.nonce));
      const buckets = [...core.pseudonymBuckets(pseudonym)];

      // Two pseudonyms of one vehicle can differ in every byte, so no unique index could do this.
      await atomically(store, async (tx) => {
        await raiseSerial(tx, { service, issuer: issuer.id, serial: 0 });
        const own = vehicleOf(await getAccount(tx, key));
        if (own && core.linked(own, pseudonym)) return;
        if (own) throw new Refusal('conflict', `this account has another vehicle this ${period}`);
        const others = await otherPseudonyms(tx, key, buckets);
        if (others.some((other) => core.linked(other, pseudonym))) {
          throw new Refusal('vehicle_taken', `this vehicle has another account this ${period}`);
        }
        await admitAccount(tx, key, { issuer: issuer.id, bucket: buckets[0] ?? 0, pseudonym });
      });
    },

    async require(account) {
      const key = keyOf(account);
      const pseudonym = vehicleOf(await getAccount(store, key));
      if (!pseudonym) {
        throw new Refusal(
          'attestation_required',
          `this account needs an attestation each ${period}`,
        );
      }
      (await verifierFor(key.epoch)).checkListed(pseudonym);
    },
  };
}
