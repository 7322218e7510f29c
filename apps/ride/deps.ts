// What the rider's and the driver's apps are given.
import type { Core as CashCore } from '#core/wasm-cash.js';
import type { Core } from '#core/wasm-ride.js';
import type { Fetch } from '../../protocol/remote.ts';
import type { Clock } from '../../protocol/time.ts';
import type { Attester } from '../attest/answer.ts';
import type { Till } from '../cash/till.ts';
import type { Shelf } from '../shared/saved.ts';

export type { City } from '#core/wasm-ride.js';

export interface Deps {
  core: Core;
  /** To read bills and payments. */
  cash: CashCore;
  shelf: Shelf;
  fetch: Fetch;
  now: Clock;
  /** The operator's origin. */
  server: string;
}

export interface DriverDeps extends Deps {
  till: Till;
  /** Asked only if the operator admits attested vehicles alone. */
  attester?: Attester | undefined;
}
