import { toHex } from '../../protocol/bytes.ts';

/** A random id, which says nothing about what it names. */
export function newId(): string {
  return toHex(crypto.getRandomValues(new Uint8Array(8)));
}

/** What two spellings of one name share. */
export function nameKey(name: string): string {
  return name.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();
}
