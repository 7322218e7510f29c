// Blind day tokens: one request a device and epoch, answered the same way however often it comes.
import type { z } from 'zod';
import * as core from '#core/node.js';
import type { TokenRequest } from '../../protocol/admission.ts';
import { fromBase64, fromHex, toHex, toUtf8 } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import { dateOf, dayOf } from '../../protocol/time.ts';
import type { Context } from '../context.ts';
import { findDevice, recordTokenIssue } from '../store/devices.ts';
import { refuseIfRevoked } from './enrol.ts';
import { acceptingEpoch } from './epochs.ts';

export async function issueTokens(
  context: Context,
  asked: z.infer<typeof TokenRequest>,
): Promise<Uint8Array> {
  const { store, keys, now } = context;
  const { manifest, firstDay } = asked;
  const device = await findDevice(store, asked.device);
  if (!device) throw new Refusal('unknown_device', 'this device has not enrolled');
  refuseIfRevoked(device);
  const epoch = (await acceptingEpoch(store, manifest, dayOf(now()))).manifest;

  const blinded = fromBase64(asked.request);
  const days = core.tokenRequestDays(blinded);
  if (firstDay < epoch.firstDay || firstDay + days - 1 !== epoch.lastDay) {
    const period = `${dateOf(epoch.firstDay)} to ${dateOf(epoch.lastDay)}`;
    throw new Refusal('bad_request', `ask for each day that is left of the epoch, ${period}`);
  }
  // Tokens for the past would let each new device cast a month of ballots at once. The one day of
  // slack is for clocks that disagree around midnight.
  if (firstDay < device.enrolled_day - 1) {
    throw new Refusal('stale_request', 'the request asks for days before this device enrolled');
  }

  // The reply depends on nothing but the key and the request, so it need not be stored. It is made
  // first, so that a malformed request does not count as the device's one.
  const reply = await core.issueDayTokens(keys.token, fromHex(manifest), firstDay, blinded);
  const request = toHex(core.sha256(toUtf8(`${firstDay}/${toHex(blinded)}`)));
  const issue = await recordTokenIssue(store, { manifest, device: device.key, request });
  if (issue.request !== request) {
    throw new Refusal('already_issued', 'this device has had its tokens for this epoch');
  }
  return reply;
}
