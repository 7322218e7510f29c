// Invitation codes. The store holds only their hashes, so a code is shown once.
import { randomBytes } from 'node:crypto';
import { sha256 } from '#core/node.js';
import { toHex, toUtf8 } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import { inChunks } from '../store/chunks.ts';
import { insertInvitations, markInvitationRevoked, revokeDevices } from '../store/devices.ts';
import { atomically, type Store } from '../store/open.ts';

/** Crockford's base 32, which has no letters that look like digits. */
const ALPHABET = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
const ID_DIGITS = 24;

/** People type codes, so case, spaces, dashes and O for 0 or I and L for 1 do not matter. */
export function invitationId(code: string): string {
  const plain = code.toUpperCase().replace(/[\s-]/g, '').replace(/O/g, '0').replace(/[IL]/g, '1');
  return toHex(sha256(toUtf8(`blindtab/invitation/v1/${plain}`))).slice(0, ID_DIGITS);
}

/** 100 random bits, in five groups. */
function newCode(): string {
  const letters = Array.from(randomBytes(20), (byte) => ALPHABET[byte % 32]).join('');
  return letters.replace(/.{4}(?!$)/g, '$&-');
}

export async function createInvitations(
  store: Store,
  terms: { count: number; uses: number; label: string; lastDay: number | null },
): Promise<{ id: string; code: string }[]> {
  const { count, uses, label, lastDay } = terms;
  const made = Array.from({ length: count }, newCode).map((code) => ({
    id: invitationId(code),
    code,
  }));
  const rows = made.map(({ id }) => ({ id, label, uses, used: 0, last_day: lastDay, revoked: 0 }));
  await atomically(store, async (tx) => {
    for (const chunk of inChunks(rows)) await insertInvitations(tx, chunk);
  });
  return made;
}

/** Stops an invitation, named by its code or its id. Returns how many devices went with it. */
export function revokeInvitation(
  store: Store,
  codeOrId: string,
  { devices }: { devices: boolean },
): Promise<number> {
  const isId = codeOrId.length === ID_DIGITS && /^[0-9a-f]+$/.test(codeOrId);
  const id = isId ? codeOrId : invitationId(codeOrId);
  return atomically(store, async (tx) => {
    if (!(await markInvitationRevoked(tx, id))) {
      throw new Refusal('not_found', 'no invitation has that code or id');
    }
    return devices ? revokeDevices(tx, 'invitation', id) : 0;
  });
}
