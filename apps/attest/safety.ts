// The payload that the demo's cars sign. It is an example, and follows no standard.
import { Refusal } from '../../protocol/errors.ts';

export interface SafetyMessage {
  /** Along the road. */
  metres: number;
  metresPerSecond: number;
  lane: number;
  braking: boolean;
}

const VERSION = 1;
const BYTES = 11;

export function encodeSafety({
  metres,
  metresPerSecond,
  lane,
  braking,
}: SafetyMessage): Uint8Array {
  const bytes = Uint8Array.of(VERSION, lane, Number(braking), ...new Uint8Array(BYTES - 3));
  const view = new DataView(bytes.buffer);
  view.setFloat32(3, metres, true);
  view.setFloat32(7, metresPerSecond, true);
  return bytes;
}

export function decodeSafety(bytes: Uint8Array): SafetyMessage {
  if (bytes[0] !== VERSION)
    throw new Refusal('unknown_version', 'this is not a version 1 safety message');
  if (bytes.length !== BYTES)
    throw new Refusal('bad_length', `a safety message has ${BYTES} bytes`);
  const view = new DataView(bytes.buffer, bytes.byteOffset, BYTES);
  return {
    lane: view.getUint8(1),
    braking: view.getUint8(2) !== 0,
    metres: view.getFloat32(3, true),
    metresPerSecond: view.getFloat32(7, true),
  };
}
