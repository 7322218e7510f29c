// A parcel is one signed document and the files that it names by hash. The same bytes travel in an
// HTTP body or on a memory stick.
// Bytes: version 1, then parts, each after its length as u32le: the signed document, then each file.
import { concat, toHex } from './bytes.ts';
import { Refusal } from './errors.ts';
import { encodeJson, parseJson } from './parse.ts';
import { Signed, type SigningCore } from './signed.ts';

export const MAX_PARCEL_BYTES = 256 * 2 ** 20;
const MAX_HEAD_BYTES = 2 ** 20;
const MAX_FILES = 1024;
/** A sender adds nothing to a parcel this large. The largest task or answer then still fits. */
const FULL_BYTES = 64 * 2 ** 20;
const HEAD_AT = 5;

/** Files by their SHA-256, which is always computed here and never taken on trust. */
export class Files {
  readonly #core: Pick<SigningCore, 'sha256'>;
  readonly #byHash = new Map<string, Uint8Array>();

  constructor(core: Pick<SigningCore, 'sha256'>) {
    this.#core = core;
  }

  add(bytes: Uint8Array): string {
    const hash = toHex(this.#core.sha256(bytes));
    this.#byHash.set(hash, bytes);
    return hash;
  }

  get(hash: string): Uint8Array {
    const bytes = this.#byHash.get(hash);
    if (!bytes) throw new Refusal('not_found', `the file ${hash} is missing or was altered`);
    return bytes;
  }

  all(): Uint8Array[] {
    return [...this.#byHash.values()];
  }

  get bytes(): number {
    return this.all().reduce((total, { length }) => total + length, 0);
  }

  get full(): boolean {
    return this.bytes >= FULL_BYTES || this.#byHash.size >= MAX_FILES / 2;
  }
}

export function encodeParcel(head: Signed, files: Files): Uint8Array {
  const parts = [encodeJson(head), ...files.all()].flatMap((part) => {
    const length = new Uint8Array(4);
    new DataView(length.buffer).setUint32(0, part.length, true);
    return [length, part];
  });
  return concat([Uint8Array.of(1), ...parts]);
}

/** Where the head ends, judging by a parcel's first bytes. Infinity if they are too few to tell. */
export function headEnd(start: Uint8Array): number {
  if (start.length < HEAD_AT) return Number.POSITIVE_INFINITY;
  if (start[0] !== 1) {
    throw new Refusal('unknown_version', 'this is not a parcel that this release can read');
  }
  const length = lengthAt(start, 1);
  if (length > MAX_HEAD_BYTES) {
    throw new Refusal('too_large', `a parcel's head is limited to ${MAX_HEAD_BYTES} bytes`);
  }
  return HEAD_AT + length;
}

/** It needs only the bytes up to {@link headEnd}, so a sender is checked before the rest is read. */
export function parcelHead(bytes: Uint8Array): Signed {
  const end = headEnd(bytes);
  if (end > bytes.length) throw cutShort();
  return parseJson(Signed, bytes.subarray(HEAD_AT, end), "the parcel's head");
}

export function parcelFiles(core: Pick<SigningCore, 'sha256'>, bytes: Uint8Array): Files {
  const files = new Files(core);
  for (let at = headEnd(bytes), count = 1; at < bytes.length; count++) {
    if (count > MAX_FILES)
      throw new Refusal('too_large', `a parcel holds ${MAX_FILES} files at most`);
    const start = at + 4;
    if (start > bytes.length) throw cutShort();
    at = start + lengthAt(bytes, at);
    if (at > bytes.length) throw cutShort();
    files.add(bytes.subarray(start, at));
  }
  return files;
}

function lengthAt(bytes: Uint8Array, at: number): number {
  return new DataView(bytes.buffer, bytes.byteOffset).getUint32(at, true);
}

function cutShort(): Refusal {
  return new Refusal('bad_length', 'the parcel was cut short');
}
