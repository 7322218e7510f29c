// The little of Protocol Buffers that an .osm.pbf file needs. Every length is checked first.
import { Refusal } from '../../../../protocol/errors.ts';

/** A field's number, and its value. Integers are exact from -2^53 to 2^53. */
export type Field = [number: number, value: number | Uint8Array];

const [VARINT, FIXED_64, BYTES, FIXED_32] = [0, 1, 2, 5];

export function damaged(cause: string): Refusal {
  return new Refusal('bad_city', `the file is damaged: ${cause}`);
}

export class Cursor {
  readonly #bytes: Uint8Array;
  #at = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get isDone(): boolean {
    return this.#at >= this.#bytes.length;
  }

  take(length: number): Uint8Array {
    if (length < 0 || length > this.#bytes.length - this.#at) throw damaged('it is cut short');
    this.#at += length;
    return this.#bytes.subarray(this.#at - length, this.#at);
  }

  varint(): number {
    const start = this.#at;
    let value = 0;
    for (let weight = 1; this.#at - start < 10; weight *= 128) {
      const byte = this.#bytes[this.#at++];
      if (byte === undefined) throw damaged('it is cut short');
      value += (byte & 127) * weight;
      if (byte < 128) return value < 2 ** 63 ? value : this.#negative(start);
    }
    throw damaged('a number has over ten bytes');
  }

  #negative(start: number): number {
    const bytes = this.#bytes.subarray(start, this.#at);
    const bits = bytes.reduceRight((high, byte) => (high << 7n) | BigInt(byte & 127), 0n);
    return Number(BigInt.asIntN(64, bits));
  }
}

export function* fields(message: Uint8Array): Generator<Field> {
  const cursor = new Cursor(message);
  while (!cursor.isDone) {
    const key = cursor.varint();
    const [number, type] = [Math.floor(key / 8), key % 8];
    if (type === VARINT) yield [number, cursor.varint()];
    else if (type === BYTES) yield [number, cursor.take(cursor.varint())];
    else if (type === FIXED_64 || type === FIXED_32) cursor.take(type === FIXED_64 ? 8 : 4);
    else throw damaged('a field has an unknown type');
  }
}

/** A message's fields by number. Of a repeated one, the last. */
export class Message {
  readonly #values: (number | Uint8Array | undefined)[] = [];

  constructor(message: Uint8Array) {
    for (const [number, value] of fields(message)) if (number < 32) this.#values[number] = value;
  }

  has(number: number): boolean {
    return this.#values[number] !== undefined;
  }

  integer(number: number, otherwise = 0): number {
    const value = this.#values[number] ?? otherwise;
    if (typeof value !== 'number') throw damaged('a field holds bytes in place of a number');
    return value;
  }

  bytes(number: number): Uint8Array {
    const value = this.#values[number] ?? new Uint8Array();
    if (typeof value === 'number') throw damaged('a field holds a number in place of bytes');
    return value;
  }
}

/** The values of a repeated field of bytes. */
export function* repeated(message: Uint8Array, wanted: number): Generator<Uint8Array> {
  for (const [number, value] of fields(message)) {
    if (number === wanted && typeof value !== 'number') yield value;
  }
}

/** The integer that a `sint` field stands for. */
export function signed(zigzag: number): number {
  return zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2;
}
