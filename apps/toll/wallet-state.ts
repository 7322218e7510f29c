// What a wallet keeps. Proofs lie apart, a pack to a document, so that marking a token is cheap.
import { z } from 'zod';
import { base64, fromBase64, Hash, hex, PublicKey } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import { KeyChain } from '../../protocol/key-directory.ts';
import { parseJson } from '../../protocol/parse.ts';
import type { HeldToken } from '../../protocol/toll/core.ts';
import { Refund, TollInfo } from '../../protocol/toll/driver.ts';
import { MAX_TOKENS, Position, Seconds } from '../../protocol/toll/terms.ts';
import type { Shelf } from '../shared/saved.ts';

const Index = z.int().min(0);

/** From the first number up to, and without, the second. */
const Range = z.tuple([Index, Index]);
export type Range = z.infer<typeof Range>;

/** One key's tokens. A token's index counts from 0, or in `timed` is its slot. */
export const Holding = z.object({
  /** The first index of each pack, rising. */
  packs: z.array(Index),
  /** A pack that was asked for and may have been charged. */
  pending: Index.nullable(),
  used: z.array(Range),
  /** The token in use, and enough of where it was to keep its frames from contradicting. */
  current: z
    .object({ slot: Index, index: Index, trail: z.array(Position.extend({ time: Seconds })) })
    .nullable(),
  /** Once it is set, the tokens and their marks are erased. */
  refund: Refund.nullable(),
});
export type Holding = z.infer<typeof Holding>;

export const WalletState = z.object({
  version: z.literal(1),
  /** The account's signing key, and the seed of every token. */
  keys: z.object({ secret: hex(32), seed: hex(32), account: PublicKey }).nullable(),
  /** Null until the operator has taken the registration. */
  plate: z.string().nullable(),
  info: TollInfo.nullable(),
  holdings: z.record(Hash, Holding),
  /** From each backup to its restoring, in Unix seconds: another copy may have driven then. */
  gaps: z.array(Range),
  /** The last bill for paying in cash, and a payment that may not have arrived. */
  bill: z.string().nullable(),
  payment: z.string().nullable(),
});
export type WalletState = z.infer<typeof WalletState>;

const Pack = z.object({ version: z.literal(1), proofs: z.array(base64(416)).max(MAX_TOKENS) });
export type Pack = z.infer<typeof Pack>;

export const MAX_BACKUP_BYTES = 64 * 2 ** 20;
export const Backup = z.object({
  version: z.literal(1),
  kind: z.literal('blindtab toll wallet'),
  time: Seconds,
  chain: KeyChain,
  wallet: WalletState,
  /** By {@link packName}. */
  packs: z.record(z.string(), Pack),
});
export type Backup = z.infer<typeof Backup>;

export function packName(kid: string, first: number): string {
  return `toll-pack-${kid}-${first}`;
}

export async function readPack(shelf: Shelf, kid: string, first: number): Promise<Pack> {
  const text = await shelf.get(packName(kid, first));
  if (text === null) throw new Refusal('not_found', 'a saved pack of tokens is missing');
  return parseJson(Pack, text, 'a saved pack of tokens', 'bad_encoding');
}

export async function readTokens(shelf: Shelf, kid: string, first: number): Promise<HeldToken[]> {
  const { proofs } = await readPack(shelf, kid, first);
  return proofs.map((proof, at) => ({ index: first + at, proof: fromBase64(proof) }));
}

function isUsed({ used }: Holding, index: number): boolean {
  return used.some(([from, to]) => from <= index && index < to);
}

/** The ranges stay in order, and apart. */
export function markUsed(holding: Holding, range: Range): void {
  const merged: Range[] = [];
  for (const [from, to] of [...holding.used, range].sort(([one], [other]) => one - other)) {
    const last = merged.at(-1);
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else if (from < to) merged.push([from, to]);
  }
  holding.used = merged;
}

/** The indices that are held and not used, rising, from `least` on. */
export function* unusedIndices(holding: Holding, pack: number, least = 0): Generator<number> {
  for (const first of holding.packs) {
    const marks = {
      ...holding,
      used: holding.used.filter(([a, b]) => b > first && a < first + pack),
    };
    for (let index = Math.max(first, least); index < first + pack; index++) {
      if (!isUsed(marks, index)) yield index;
    }
  }
}
