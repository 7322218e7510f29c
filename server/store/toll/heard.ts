// The tokens that gantries heard. First frames go to an append-only log, a block for each commit.
// Only a narrow index is written at random, so little of the store needs to be in memory.
import { sql } from 'kysely';
import { inChunks } from '../chunks.ts';
import type { Store } from '../open.ts';

export interface HeardTables {
  /** `tag` is the month and the start of the token's id. `place` is a block and a record in it. */
  toll_heard: { tag: number; place: number };
  /** `id` is the month and the block's number. Each record has `width` bytes. */
  toll_frames: { id: number; width: number; records: Uint8Array };
}

/** Where a token was first heard. */
export interface Heard {
  gantry: number;
  lane: number;
  packed: Uint8Array;
}

/** A token to look for. Two ids can share a tag, so the asker says if a record is its own. */
export interface Sought<Match> {
  id: Uint8Array;
  recognise(heard: Heard): Match | undefined;
}

const BLOCK_RECORDS = 1024;
const TAGS_A_MONTH = 2 ** 43;
const BLOCKS_A_MONTH = 2 ** 32;
const HEADER_BYTES = 3;

/** Ten bits of month and 43 of id make an integer that JavaScript and both engines hold exactly. */
function tagOf(month: number, bits: number): number {
  return (month % 1024) * TAGS_A_MONTH + (bits % TAGS_A_MONTH);
}

function firstTag(month: number, id: Uint8Array): number {
  return tagOf(month, Buffer.from(id.buffer, id.byteOffset, 6).readUIntBE(0, 6));
}

/** For each token, what `recognise` made of its record, if it was heard. */
export function findHeard<Match>(
  store: Store,
  month: number,
  tokens: readonly Sought<Match>[],
): Promise<(Match | undefined)[]> {
  return probe(store, month, tokens, () => null);
}

/**
 * Like {@link findHeard}, and stores each token that is new. A token that comes twice meets its
 * first. It takes up to {@link BLOCK_RECORDS} tokens, whose packed frames have one length. The
 * transaction must hold the month's lock, which gave it the unused number `block`.
 */
export async function insertHeard<Match>(
  tx: Store,
  month: number,
  block: number,
  tokens: readonly (Sought<Match> & { heard: Heard })[],
): Promise<(Match | undefined)[]> {
  const rows: HeardTables['toll_heard'][] = [];
  const records: Uint8Array[] = [];
  const matches = await probe(tx, month, tokens, ({ heard }, tag) => {
    rows.push({ tag, place: block * BLOCK_RECORDS + records.length });
    records.push(encode(heard));
    return heard;
  });
  const [first] = records;
  if (first) {
    const id = month * BLOCKS_A_MONTH + block;
    await tx
      .insertInto('toll_frames')
      .values({ id, width: first.length, records: Buffer.concat(records) })
      .execute();
    await tx.insertInto('toll_heard').values(rows).execute();
  }
  return matches;
}

/** Open addressing: a token whose tag belongs to another goes on to the next tag. */
async function probe<Match, Token extends Sought<Match>>(
  store: Store,
  month: number,
  tokens: readonly (Token & Sought<Match>)[],
  onFree: (token: Token, tag: number) => Heard | null,
): Promise<(Match | undefined)[]> {
  const matches: (Match | undefined)[] = tokens.map(() => undefined);
  const known = new Map<number, Heard | null>();
  let open = tokens.map((token, index) => ({ token, index, tag: firstTag(month, token.id) }));
  while (open.length > 0) {
    const unread = open.map(({ tag }) => tag).filter((tag) => !known.has(tag));
    for (const tag of unread) known.set(tag, null);
    for (const [tag, heard] of await readTags(store, month, unread)) known.set(tag, heard);
    open = open.filter((one) => {
      const heard = known.get(one.tag);
      if (!heard) {
        known.set(one.tag, onFree(one.token, one.tag));
        return false;
      }
      matches[one.index] = one.token.recognise(heard);
      one.tag = tagOf(month, one.tag + 1);
      return matches[one.index] === undefined;
    });
  }
  return matches;
}

async function readTags(store: Store, month: number, tags: number[]): Promise<[number, Heard][]> {
  const found: [number, Heard][] = [];
  const size = sql.lit(BLOCK_RECORDS);
  for (const chunk of inChunks(tags, BLOCK_RECORDS)) {
    const { rows } = await sql<{ tag: number; record: Uint8Array }>`
      select tag, substr(records, cast(place % ${size} as integer) * width + 1, width) as record
      from toll_heard join toll_frames on id = ${sql.lit(month * BLOCKS_A_MONTH)} + place / ${size}
      where tag in (${sql.raw(chunk.join())})`.execute(store);
    for (const { tag, record } of rows) found.push([tag, decode(record)]);
  }
  return found;
}

function encode({ gantry, lane, packed }: Heard): Uint8Array {
  const record = Buffer.allocUnsafe(HEADER_BYTES + packed.length);
  record.writeUInt16BE(gantry);
  record.writeUInt8(lane, 2);
  record.set(packed, HEADER_BYTES);
  return record;
}

function decode(bytes: Uint8Array): Heard {
  const record = Buffer.from(bytes);
  return {
    gantry: record.readUInt16BE(),
    lane: record.readUInt8(2),
    packed: record.subarray(HEADER_BYTES),
  };
}

const ERASE_ROWS = 50_000;

/** In steps, each its own transaction, so that the live check of another month is not held up. */
export async function eraseHeard(store: Store, month: number): Promise<void> {
  const ranges = [
    ['toll_heard', 'tag', tagOf(month, 0), TAGS_A_MONTH, ERASE_ROWS],
    ['toll_frames', 'id', month * BLOCKS_A_MONTH, BLOCKS_A_MONTH, ERASE_ROWS / 100],
  ] as const;
  for (const [name, key, start, length, step] of ranges) {
    const [table, column] = [sql.id(name), sql.id(key)];
    const erase = sql`delete from ${table} where ${column} in (select ${column} from ${table}
      where ${column} >= ${start} and ${column} < ${start + length} limit ${step})`;
    while ((await erase.execute(store)).numAffectedRows) {
      await new Promise((resolve) => setImmediate(resolve));
    }
  }
}
