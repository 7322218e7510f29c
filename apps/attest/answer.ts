// A car's answer to a toll or ride operator who allows one account for each vehicle.
import type { Core } from '#core/wasm-attest.js';
import { type Period, periodOf, type VehicleChallenge } from '../../protocol/attest/gate.ts';
import { fromHex } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import type { Clock } from '../../protocol/time.ts';
import type { Shelf } from '../shared/saved.ts';
import { openCar } from './car.ts';

/** `service` and `period` are what the caller itself expects of this operator. */
export type Attester = (
  challenge: VehicleChallenge,
  service: string,
  period: Period,
) => Promise<Uint8Array>;

const CLOCK_TOLERANCE_MS = 10 * 60_000;

/** An operator that could choose the service or the epoch could recognise the car anywhere. */
export function attesterOf({
  core,
  shelf,
  now,
}: {
  core: Core;
  shelf: Shelf;
  now: Clock;
}): Attester {
  const car = openCar({ core, shelf });
  return async ({ issuer, epoch, nonce, ...asked }, service, period) => {
    if (asked.service !== service) {
      throw new Refusal('bad_basename', "the operator asks for another service's attestation");
    }
    if (asked.period !== period) {
      throw new Refusal(
        'bad_basename',
        `the operator asks for a ${asked.period}'s pseudonym, not a ${period}'s`,
      );
    }
    const times = [now() - CLOCK_TOLERANCE_MS, now() + CLOCK_TOLERANCE_MS];
    if (!times.some((time) => periodOf(period, time) === epoch)) {
      throw new Refusal(
        'bad_basename',
        `the operator asks about another ${period}; check this device's clock`,
      );
    }
    const view = await car.view();
    if (!view) {
      throw new Refusal(
        'attestation_required',
        'this operator admits only attested vehicles, and no car has joined here',
      );
    }
    if (view.issuer !== issuer) {
      throw new Refusal(
        'wrong_issuer',
        `this operator admits only vehicles of the issuer ${issuer}`,
      );
    }
    return (await car.attest(core.epochBasename(service, epoch), fromHex(nonce))).attestation;
  };
}
