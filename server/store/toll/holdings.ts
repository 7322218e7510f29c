// What each account bought under each key, the replies that it got, and what it has handed back.
import { toHex } from '../../../protocol/bytes.ts';
import { inChunks } from '../chunks.ts';
import type { Store } from '../open.ts';

export interface HoldingRow {
  account: string;
  kid: string;
  month: number;
  issued: number;
  /** Distinct valid tokens uploaded for the refund. */
  returned: number;
  /** The greatest of their ids. Uploads are sorted, so this alone finds every duplicate. */
  last_id: string;
  /** Both null until the refund is committed. */
  refunded: number | null;
  fined: number | null;
}

export interface RequestRow {
  account: string;
  kid: string;
  request_id: number;
  month: number;
  body_hash: string;
  reply: Uint8Array;
}

export interface HoldingTables {
  toll_holdings: HoldingRow;
  toll_requests: RequestRow;
  /** The chunks of a refund that is not committed. A record is a token's id and its item. */
  toll_returns: HoldingKey & { position: number; width: number; records: Uint8Array };
  /** In `spot` only: whose each token is. */
  toll_owners: { id: Uint8Array; month: number; account: string };
}

type HoldingKey = Pick<HoldingRow, 'account' | 'kid'>;

export function holdingOf(
  store: Store,
  { account, kid }: HoldingKey,
): Promise<HoldingRow | undefined> {
  return store
    .selectFrom('toll_holdings')
    .selectAll()
    .where('account', '=', account)
    .where('kid', '=', kid)
    .executeTakeFirst();
}

export function holdingsOf(store: Store, account: string): Promise<HoldingRow[]> {
  return store
    .selectFrom('toll_holdings')
    .selectAll()
    .where('account', '=', account)
    .orderBy('month', 'desc')
    .orderBy('kid')
    .execute();
}

/** Those with tokens uploaded and no commit. */
export function unfinishedRefunds(store: Store, month: number): Promise<HoldingKey[]> {
  return store
    .selectFrom('toll_holdings')
    .select(['account', 'kid'])
    .where('month', '=', month)
    .where('returned', '>', 0)
    .where('refunded', 'is', null)
    .execute();
}

export async function updateHolding(
  tx: Store,
  { account, kid }: HoldingKey,
  change: Partial<HoldingRow>,
): Promise<void> {
  await tx
    .updateTable('toll_holdings')
    .set(change)
    .where('account', '=', account)
    .where('kid', '=', kid)
    .execute();
}

export interface Returned {
  id: Uint8Array;
  item: Uint8Array;
}

const ID_BYTES = 32;

/** `position` is how many tokens came before these. */
export async function insertReturned(
  tx: Store,
  { account, kid }: HoldingKey,
  position: number,
  tokens: readonly Returned[],
): Promise<void> {
  if (tokens.length === 0) return;
  const records = Buffer.concat(tokens.flatMap(({ id, item }) => [id, item]));
  const width = records.length / tokens.length;
  await tx.insertInto('toll_returns').values({ account, kid, position, width, records }).execute();
}

/** Removes what was uploaded, and gives it. */
export async function takeAllReturned(
  tx: Store,
  { account, kid }: HoldingKey,
): Promise<Returned[]> {
  const chunks = await tx
    .deleteFrom('toll_returns')
    .where('account', '=', account)
    .where('kid', '=', kid)
    .returning(['width', 'records'])
    .execute();
  return chunks.flatMap(({ width, records }) =>
    Array.from({ length: records.length / width }, (_, index) => {
      const record = records.subarray(index * width, (index + 1) * width);
      return { id: record.subarray(0, ID_BYTES), item: record.subarray(ID_BYTES) };
    }),
  );
}

export function storedRequest(
  store: Store,
  { account, kid, request_id }: Pick<RequestRow, 'account' | 'kid' | 'request_id'>,
): Promise<RequestRow | undefined> {
  return store
    .selectFrom('toll_requests')
    .selectAll()
    .where('account', '=', account)
    .where('kid', '=', kid)
    .where('request_id', '=', request_id)
    .executeTakeFirst();
}

/** `ids` are known in `spot` only. */
export async function insertIssue(
  tx: Store,
  request: RequestRow,
  count: number,
  ids: readonly Uint8Array[],
): Promise<void> {
  const { account, kid, month } = request;
  await tx.insertInto('toll_requests').values(request).execute();
  await tx
    .insertInto('toll_holdings')
    .values({ account, kid, month, issued: count, returned: 0, last_id: '' })
    .onConflict((conflict) =>
      conflict
        .columns(['account', 'kid'])
        .doUpdateSet((eb) => ({ issued: eb('toll_holdings.issued', '+', count) })),
    )
    .execute();
  for (const chunk of inChunks(ids)) {
    await tx
      .insertInto('toll_owners')
      .values(chunk.map((id) => ({ id, month, account })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

/** The accounts of `spot` tokens, by the ids in hex. */
export async function ownersOf(
  store: Store,
  ids: readonly Uint8Array[],
): Promise<Map<string, string>> {
  const owners = new Map<string, string>();
  for (const chunk of inChunks(ids)) {
    const rows = await store
      .selectFrom('toll_owners')
      .select(['id', 'account'])
      .where('id', 'in', chunk)
      .execute();
    for (const { id, account } of rows) owners.set(toHex(id), account);
  }
  return owners;
}

export async function eraseIssues(store: Store, month: number): Promise<void> {
  await store.deleteFrom('toll_requests').where('month', '=', month).execute();
  await store.deleteFrom('toll_owners').where('month', '=', month).execute();
}
