// A car: its software TPM, its credential, and Join and Create.
import { z } from 'zod';
import type { Core, Member, Tpm } from '#core/wasm-attest.js';
import { checkIssuer } from '../../protocol/attest/follow.ts';
import {
  CREDENTIAL_BYTES,
  ISSUER_KEY_BYTES,
  TPM_STORAGE_BYTES,
} from '../../protocol/attest/messages.ts';
import { base64, fromBase64, fromHex, Hash, toBase64, toHex } from '../../protocol/bytes.ts';
import { asRefusal, Refusal } from '../../protocol/errors.ts';
import { retry } from '../../protocol/remote.ts';
import { type Shelf, saved } from '../shared/saved.ts';
import type { Joinable } from './issuer.ts';

export const CAR_DOCUMENT = 'attest-car';

const CarState = z.object({
  version: z.literal(1),
  /** The TPM's storage. Whoever reads it can be this car. */
  tpm: base64(TPM_STORAGE_BYTES).nullable(),
  membership: z
    .object({ issuer: Hash, key: base64(ISSUER_KEY_BYTES), credential: base64(CREDENTIAL_BYTES) })
    .nullable(),
  /** What the TPM last said. It keeps to that whatever is written here. */
  stopped: z.boolean(),
});
type CarState = z.infer<typeof CarState>;

export interface CarView {
  /** The name by which the issuer knows it. No attestation shows it. */
  vehicle: string;
  issuer: string;
  stopped: boolean;
}

/** An attestation, and the key that signs frames under it. */
export interface CarSession {
  id: string;
  attestation: Uint8Array;
  sign(time: number, payload: Uint8Array): Uint8Array;
}

export interface Car {
  /** Null until it has joined. */
  view(): Promise<CarView | null>;
  /** Makes the TPM if there is none. */
  endorsementKey(): Promise<Uint8Array>;
  /** It is safe to repeat. A car that has joined changes its issuer only if `pin` names the new one. */
  join(issuer: Joinable, pin?: string): Promise<CarView>;
  /** The caller makes the basename from the car's own clock, never from a verifier's word. */
  attest(basename: Uint8Array, nonce?: Uint8Array): Promise<CarSession>;
  /** Shows the TPM a signed list, and says whether it has stopped. */
  applyList(list: Uint8Array): Promise<boolean>;
  /** The TPM's storage in base64, as a thief would have it, for the issuer to list. */
  leak(): Promise<string>;
}

export function openCar({ core, shelf }: { core: Core; shelf: Shelf }): Car {
  const empty = (): CarState => ({ version: 1, tpm: null, membership: null, stopped: false });
  const state = saved(shelf, CAR_DOCUMENT, CarState, empty);
  const vehicleOf = (endorsementKey: Uint8Array): string => toHex(core.sha256(endorsementKey));
  let running: { storage: string; tpm: Tpm; member: Member } | undefined;

  /** The TPM stays on, as it holds the frame keys, unless someone else has changed its storage. */
  function powerOn({ tpm: storage, membership }: CarState): {
    storage: string;
    tpm: Tpm;
    member: Member;
  } {
    if (!storage || !membership)
      throw new Refusal('attestation_required', 'this car has not joined an issuer');
    if (running?.storage !== storage) {
      const tpm = new core.Tpm(fromBase64(storage));
      const key = new core.IssuerKey(fromBase64(membership.key));
      running = {
        storage,
        tpm,
        member: new core.Member(tpm, key, fromBase64(membership.credential)),
      };
    }
    return running;
  }

  // The secrets are durable before the issuer hears of them, so a Join can always be repeated.
  const endorsementKey = (): Promise<Uint8Array> =>
    state.update((car) => {
      car.tpm ??= toBase64(new core.Tpm().storage());
      return core.endorsementKey(new core.Tpm(fromBase64(car.tpm)));
    });

  return {
    endorsementKey,

    async view() {
      const car = await state.read();
      if (!car.membership) return null;
      const vehicle = vehicleOf(core.endorsementKey(powerOn(car).tpm));
      return { vehicle, issuer: car.membership.issuer, stopped: car.stopped };
    },

    async join(issuer, pin) {
      const endorsement = await endorsementKey();
      const vehicle = vehicleOf(endorsement);
      return state.update(async (car) => {
        const encoded = await retry(() => issuer.publicKey());
        const key = new core.IssuerKey(encoded);
        const id = toHex(key.id());
        checkIssuer(id, pin ?? car.membership?.issuer ?? id);
        await retry(() => issuer.enrol(endorsement));

        const tpm = new core.Tpm(fromBase64(car.tpm ?? ''));
        const ask = async (): Promise<Uint8Array> =>
          issuer.join(core.requestJoin(tpm, key, fromHex(await issuer.nonce(vehicle))));
        // A request that was thought lost may spend the nonce late.
        const credential = await retry(ask).catch((error) =>
          asRefusal(error)?.code === 'stale_request' ? ask() : Promise.reject(error),
        );
        const member = new core.Member(tpm, key, credential);
        car.tpm = toBase64(tpm.storage());
        car.membership = { issuer: id, key: toBase64(encoded), credential: toBase64(credential) };
        running = { storage: car.tpm, tpm, member };
        return { vehicle, issuer: id, stopped: false };
      });
    },

    async attest(basename, nonce = new Uint8Array()) {
      const { tpm, member } = powerOn(await state.read());
      const session = member.create(tpm, basename, nonce);
      return {
        id: toHex(session.id()),
        attestation: session.attestation(),
        sign: (time, payload) => session.sign(tpm, time, payload),
      };
    },

    applyList: (list) =>
      state.update((car) => {
        const on = powerOn(car);
        car.stopped = core.applyList(on.tpm, list);
        on.storage = toBase64(on.tpm.storage());
        car.tpm = on.storage;
        return car.stopped;
      }),

    async leak() {
      const { tpm } = await state.read();
      if (!tpm) throw new Refusal('not_found', 'there is no car here');
      return tpm;
    },
  };
}
