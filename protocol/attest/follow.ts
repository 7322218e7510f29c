// Keeping up with one pinned issuer, through its public routes.
import { toHex } from '../bytes.ts';
import { Refusal } from '../errors.ts';
import type { Remote } from '../remote.ts';
import { inSequence } from '../sequence.ts';
import { ATTEST_ROUTES, ISSUER_KEY_BYTES, IssuerStatus, MAX_LIST_BYTES } from './messages.ts';

interface Readers<Key, List> {
  IssuerKey: new (encoded: Uint8Array) => Key;
  RevocationList: new (issuer: Key, signed: Uint8Array) => List;
}

/** An issuer's key and list, both checked, and the bytes that they came from. */
export interface Published<Key, List> {
  key: Key;
  list: List;
  keyBytes: Uint8Array;
  listBytes: Uint8Array;
}

export function checkIssuer(found: string, pinned: string): void {
  if (found !== pinned) {
    throw new Refusal('wrong_issuer', `the issuer's id is ${found}, not the expected ${pinned}`);
  }
}

export function checkSerial(found: number, held: number): void {
  if (found < held) {
    const message = `revocation list ${found} is older than list ${held}, which is already in use`;
    throw new Refusal('stale_revocation_list', message);
  }
}

/** Each call asks whether the list has changed. If it has not, the same object comes back. */
export function followIssuer<Key extends { id(): Uint8Array }, List extends { serial(): number }>(
  core: Readers<Key, List>,
  server: Remote,
  id: string,
): () => Promise<Published<Key, List>> {
  let held: Published<Key, List> | undefined;
  const inTurn = inSequence();

  async function download(serial: number): Promise<Published<Key, List>> {
    if (held && held.list.serial() >= serial) return held;
    const keyBytes = held?.keyBytes ?? (await server.bytes(ATTEST_ROUTES.key, ISSUER_KEY_BYTES));
    const key = held?.key ?? new core.IssuerKey(keyBytes);
    checkIssuer(toHex(key.id()), id);
    const listBytes = await server.bytes(ATTEST_ROUTES.list, MAX_LIST_BYTES);
    const list = new core.RevocationList(key, listBytes);
    checkSerial(list.serial(), held?.list.serial() ?? 0);
    held = { key, list, keyBytes, listBytes };
    return held;
  }

  return async () => {
    const { issuer, serial } = await server.get(ATTEST_ROUTES.status, IssuerStatus);
    checkIssuer(issuer, id);
    return inTurn(() => download(serial));
  };
}
