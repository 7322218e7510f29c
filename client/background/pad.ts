// The pad is the slow part of a ballot. It is made ahead of time, and stored a few slices at a time
// because a browser may stop the background at any moment.
import { concat, toHex } from '../../protocol/bytes.ts';
import { type Network, PAD, PAD_SLICES, type Pad } from '../store/network.ts';
import { load, loadBytes, save, sweep } from '../store/record.ts';
import type { Reader, Writer } from '../store/storage.ts';
import { loadKeys } from './manifest.ts';
import type { Run } from './run.ts';

const SLICES_PER_WRITE = 8;

export interface WholePad {
  secret: Uint8Array;
  bytes: Uint8Array;
  stored: boolean;
}

/** Stores up to `limit` more slices, and says how many are still missing. */
export async function growPad(run: Run, network: Network, limit: number): Promise<number> {
  const { rules } = network.manifest;
  const { pad, missing } = await run.write(async (writer) => {
    const pad = await openPad(run, writer, network);
    const held = new Set(await writer.keys(PAD_SLICES));
    return {
      pad,
      missing: sliceIndices(run, network).filter((index) => !held.has(PAD_SLICES + index)),
    };
  });
  const wanted = missing.slice(0, limit);
  if (wanted.length === 0) return missing.length;

  const keys = await loadKeys(run, network.manifest);
  for (let start = 0; start < wanted.length; start += SLICES_PER_WRITE) {
    const slices = new Map<number, Uint8Array>();
    for (const index of wanted.slice(start, start + SLICES_PER_WRITE)) {
      slices.set(index, await run.core.padSlice(rules, keys, pad.secret, index));
    }
    await run.write(async (writer) => {
      if (!(await holdsPad(writer, pad.secret))) return;
      for (const [index, slice] of slices) writer.put(PAD_SLICES + index, slice);
    });
  }
  return missing.length - wanted.length;
}

export async function finishPad(run: Run, network: Network, keys: Uint8Array): Promise<WholePad> {
  const slices: Uint8Array[] = [];
  if (run.precompute === false) {
    const secret = run.core.newPadSecret();
    for (const index of sliceIndices(run, network)) {
      slices.push(await run.core.padSlice(network.manifest.rules, keys, secret, index));
    }
    return { secret, bytes: concat(slices), stored: false };
  }

  await growPad(run, network, Infinity);
  return run.write(async (writer) => {
    const { secret } = await openPad(run, writer, network);
    for (const index of sliceIndices(run, network)) {
      // Sealing checks every slice, so it refuses a pad with a gap.
      slices.push((await loadBytes(writer, PAD_SLICES + index)) ?? new Uint8Array());
    }
    return { secret, bytes: concat(slices), stored: true };
  });
}

export async function holdsPad(reader: Reader, secret: Uint8Array): Promise<boolean> {
  const pad = await load(reader, PAD);
  return pad !== null && toHex(pad.secret) === toHex(secret);
}

export async function erasePad(writer: Writer): Promise<void> {
  save(writer, PAD, null);
  await sweep(writer, PAD_SLICES);
}

/** The stored pad of this epoch, or else a new one with no slice. */
async function openPad({ core }: Run, writer: Writer, { manifestId }: Network): Promise<Pad> {
  const held = await load(writer, PAD);
  if (held?.manifest === manifestId) return held;
  await erasePad(writer);
  const pad = { manifest: manifestId, secret: core.newPadSecret() };
  save(writer, PAD, pad);
  return pad;
}

function sliceIndices({ core }: Run, { manifest }: Network): number[] {
  return Array.from({ length: core.ballotShape(manifest.rules).padSlices }, (_, index) => index);
}
