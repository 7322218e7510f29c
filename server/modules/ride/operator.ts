// What every route's handler works with.
import type { CallName, InputOf, ReplyOf } from '../../../protocol/ride/calls.ts';
import type { Clock } from '../../../protocol/time.ts';
import type { Store } from '../../store/open.ts';
import type { vehicleGate } from '../../vehicles/gate.ts';
import type { RideSettings } from './settings.ts';
import type { TermsInForce } from './terms.ts';

export interface Operator extends TermsInForce {
  store: Store;
  now: Clock;
  settings: RideSettings;
  /** If only attested vehicles may drive. */
  gate: ReturnType<typeof vehicleGate> | undefined;
  /** Hands a payment to the bank, and returns the cents that it credited. */
  deposit(payment: string): Promise<number>;
}

/** `caller` is the key that signed the call. */
export type Handler<Name extends CallName> = (
  operator: Operator,
  caller: string,
  input: InputOf<Name>,
) => Promise<ReplyOf<Name>>;
