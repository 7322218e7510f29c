// A backup holds the account and what reclaims each coin, and nothing that can pay with one. The
// wallet may have paid since, and paying again would name its owner.
import { z } from 'zod';
import { hex, PublicKey, toHex } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import { parseJson } from '../../protocol/parse.ts';
import { HeldCoin, PendingRound, type WalletParts } from './purse.ts';

export const MAX_BACKUP_BYTES = 16 * 2 ** 20;

const Backup = z.object({
  version: z.literal(1),
  kind: z.literal('blindtab wallet backup'),
  url: z.string(),
  bank: PublicKey,
  secret: hex(32),
  coins: z.array(HeldCoin.omit({ spendKey: true, state: true })),
  pending: z.array(PendingRound),
});

function disarmed(rounds: PendingRound[]): PendingRound[] {
  return rounds.map((round) => ({
    ...round,
    coins: round.coins.map((coin) => ({ ...coin, spendKey: null })),
  }));
}

export async function makeBackup({ holder, purse }: WalletParts): Promise<string> {
  const { url, keys, secret } = await holder.member();
  const { coins, pending } = await purse.read();
  const backup: z.infer<typeof Backup> = {
    version: 1,
    kind: 'blindtab wallet backup',
    url,
    bank: keys.bank,
    secret: toHex(secret),
    coins: coins
      .filter(({ state }) => state !== 'settled' && state !== 'reclaimed')
      .map(({ id, kid, coin, seed }) => ({ id, kid, coin, seed })),
    pending: disarmed(pending),
  };
  return JSON.stringify(backup);
}

/** Adds what the wallet lacks, and changes nothing that it has. `url` is for a bank that has moved. */
export async function restore(parts: WalletParts, text: string, url?: string): Promise<void> {
  if (text.length > MAX_BACKUP_BYTES) {
    throw new Refusal('too_large', `a backup has at most ${MAX_BACKUP_BYTES} bytes`);
  }
  const backup = parseJson(Backup, text.trim(), 'the backup', 'bad_backup');
  await parts.holder.join(url ?? backup.url, backup);
  await parts.purse.update((state) => {
    const known = new Set([
      ...state.coins.map(({ id }) => id),
      ...state.pending.map(({ sid }) => sid),
    ]);
    for (const coin of backup.coins.filter(({ id }) => !known.has(id))) {
      state.coins.push({ ...coin, spendKey: null, state: 'restored' });
    }
    state.pending.push(...disarmed(backup.pending.filter(({ sid }) => !known.has(sid))));
  });
}
