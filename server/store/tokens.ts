// What became of each day token. No row here names a device.
import type { ErrorCode } from '../../protocol/errors.ts';
import type { Store } from './open.ts';

export interface TokenId {
  manifest: string;
  day: number;
  nonce: Uint8Array;
}

export interface Verdict {
  verdict: 'accepted' | ErrorCode;
  /** An accepted ballot's K in hex, or the message of a refusal. */
  detail: string;
}

/** A ballot token, tied for good to the hash of the first upload that carried it. */
export interface Tie extends TokenId {
  upload: Uint8Array;
  verdict: Verdict['verdict'] | null;
  detail: string | null;
}

export interface TokenTables {
  ballot_tokens: Tie;
  fetch_tokens: { day: number; nonce: Uint8Array; answers: number };
}

/** Tokens of one manifest and day. */
export interface TokenGroup {
  manifest: string;
  day: number;
}

export function findTies(
  store: Store,
  { manifest, day }: TokenGroup,
  nonces: Uint8Array[],
): Promise<Tie[]> {
  return store
    .selectFrom('ballot_tokens')
    .selectAll()
    .where('manifest', '=', manifest)
    .where('day', '=', day)
    .where('nonce', 'in', nonces)
    .execute();
}

/**
 * Ties each token that is still free, and returns every tie as it stands. In a transaction it also
 * locks them, in the same order on every replica.
 */
export function tieTokens(
  store: Store,
  { manifest, day }: TokenGroup,
  uploads: readonly { nonce: Uint8Array; upload: Uint8Array }[],
): Promise<Tie[]> {
  const rows = uploads
    .map(({ nonce, upload }) => ({ manifest, day, nonce, upload }))
    .sort((a, b) => Buffer.compare(a.nonce, b.nonce));
  return store
    .insertInto('ballot_tokens')
    .values(rows)
    .onConflict((conflict) => conflict.columns(['manifest', 'day', 'nonce']).doUpdateSet({ day }))
    .returningAll()
    .execute();
}

/** Writes the verdicts of ties that the transaction has locked. */
export async function storeVerdicts(tx: Store, ties: (Tie & Verdict)[]): Promise<void> {
  if (ties.length === 0) return;
  await tx
    .insertInto('ballot_tokens')
    .values(ties)
    .onConflict((conflict) =>
      conflict.columns(['manifest', 'day', 'nonce']).doUpdateSet(({ ref }) => ({
        verdict: ref('excluded.verdict'),
        detail: ref('excluded.detail'),
      })),
    )
    .execute();
}

/** Takes one of a fetch token's answers. False if it has had `limit`. */
export async function takeAnswer(
  store: Store,
  { day, nonce }: TokenId,
  limit: number,
): Promise<boolean> {
  const taken = await store
    .insertInto('fetch_tokens')
    .values({ day, nonce, answers: 1 })
    .onConflict((conflict) =>
      conflict
        .columns(['day', 'nonce'])
        .doUpdateSet((eb) => ({ answers: eb('fetch_tokens.answers', '+', 1) }))
        .where('fetch_tokens.answers', '<', limit),
    )
    .returning('answers')
    .execute();
  return taken.length > 0;
}

/** Undoes {@link takeAnswer}, for a request that got no answer. */
export async function returnAnswer(store: Store, { day, nonce }: TokenId): Promise<void> {
  await store
    .updateTable('fetch_tokens')
    .set((eb) => ({ answers: eb('answers', '-', 1) }))
    .where('day', '=', day)
    .where('nonce', '=', nonce)
    .execute();
}
