import * as core from '#core/ride.js';
import { fromHex } from '../../../protocol/bytes.ts';
import { Refusal } from '../../../protocol/errors.ts';
import type { Role } from '../../../protocol/ride/terms.ts';
import type { Pass } from '../../../protocol/ride/tickets.ts';
import { dateOf, dayOf } from '../../../protocol/time.ts';
import type { Operator } from './operator.ts';

/** Refuses all but today's pass for this role, on this key. */
export function checkPass(operator: Operator, role: Role, key: string, pass: Pass): void {
  const { day, band, token } = pass;
  if (day !== dayOf(operator.now())) {
    throw new Refusal('stale_request', `this pass is for ${dateOf(day)}`);
  }
  if (!core.verifyPass(operator.secrets.pass, role, day, band, fromHex(key), fromHex(token))) {
    throw new Refusal('bad_token', `this is not a ${role}'s pass`);
  }
}
