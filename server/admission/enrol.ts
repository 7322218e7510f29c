// Lets a device's key in: by invitation, or freely up to a daily limit for its address prefix.
import type { z } from 'zod';
import type { Enrolment } from '../../protocol/admission.ts';
import { Refusal } from '../../protocol/errors.ts';
import { DAY_MS, dayOf } from '../../protocol/time.ts';
import type { Context } from '../context.ts';
import {
  countEnrolment,
  type Device,
  findDevice,
  insertDevice,
  spendInvitation,
} from '../store/devices.ts';
import { atomically } from '../store/open.ts';
import { type Address, prefixCell } from './address.ts';
import { invitationId } from './invitations.ts';

export function refuseIfRevoked(device: Device | null): void {
  if (device?.revoked) throw new Refusal('device_revoked', 'the operator has revoked this device');
}

/** Enrolling again changes nothing and uses nothing up. */
export async function enrol(
  { store, config, keys, now }: Context,
  { device: key, invitation: code }: z.infer<typeof Enrolment>,
  address: Address | null,
): Promise<void> {
  const time = now();
  const today = dayOf(time);
  const { mode, perPrefix } = config.admission;
  const invitation = code ? invitationId(code) : null;

  // A refusal rolls the new row back.
  await atomically(store, async (tx) => {
    if (!(await insertDevice(tx, { key, enrolled_day: today, invitation, revoked: 0 }))) {
      refuseIfRevoked(await findDevice(tx, key));
    } else if (invitation) {
      if (await spendInvitation(tx, invitation, today)) return;
      throw new Refusal('bad_invitation', 'the invitation code is unknown, used up or expired');
    } else if (mode === 'invitation') {
      throw new Refusal('bad_invitation', 'this network needs an invitation code');
    } else if (perPrefix !== null) {
      if (await countEnrolment(tx, today, prefixCell(keys.token, today, address), perPrefix))
        return;
      const untilTomorrow = Math.ceil(((today + 1) * DAY_MS - time) / 1000);
      const message = 'too many devices have enrolled from your network today';
      throw new Refusal('rate_limited', message, untilTomorrow);
    }
  });
}
