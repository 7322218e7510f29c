// A batch's decrypted counters: as the core returns them, as they are stored, and slot by slot.
import { COUNTERS, type Counters } from '../../protocol/manifest.ts';
import { countersOf } from '../store/totals.ts';

export function encodeTotals(totals: Int32Array): Uint8Array {
  const bytes = Buffer.alloc(totals.byteLength);
  for (const [index, value] of totals.entries()) bytes.writeInt32LE(value, 4 * index);
  return bytes;
}

export function decodeTotals(bytes: Uint8Array): Int32Array {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return Int32Array.from({ length: bytes.length / 4 }, (_, index) =>
    view.getInt32(4 * index, true),
  );
}

export function countersAt(totals: Int32Array, slot: number): Counters {
  return countersOf((name) => totals[slot * COUNTERS.length + COUNTERS.indexOf(name)] ?? 0);
}

export function isZero(counters: Counters): boolean {
  return COUNTERS.every((name) => counters[name] === 0);
}
