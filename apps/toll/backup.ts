// A wallet as one file. A restored wallet cannot know what its other copy spent, so it assumes the most.
import { Refusal } from '../../protocol/errors.ts';
import { parseJson } from '../../protocol/parse.ts';
import { secondsOf } from '../../protocol/toll/terms.ts';
import { markGap, type Purse } from './purse.ts';
import { Backup, MAX_BACKUP_BYTES, packName, type Range, readPack } from './wallet-state.ts';

/** It holds the account's key, unencrypted. */
export async function makeBackup(purse: Purse): Promise<string> {
  // The time comes first: a token spent after it is covered by the gap.
  const time = secondsOf(purse.now());
  const wallet = await purse.state.read();
  const { chain } = await purse.directory.state();
  if (!chain || !wallet.plate) throw new Refusal('not_found', 'this wallet is not registered');
  const backup: Backup = {
    version: 1,
    kind: 'blindtab toll wallet',
    time,
    chain,
    wallet,
    packs: {},
  };
  for (const [kid, holding] of Object.entries(wallet.holdings)) {
    holding.current = null;
    for (const first of holding.packs) {
      backup.packs[packName(kid, first)] = await readPack(purse.shelf, kid, first);
    }
  }
  return JSON.stringify(backup);
}

/** Only into a wallet that has no account. */
export async function restoreBackup(purse: Purse, text: string): Promise<void> {
  if (text.length > MAX_BACKUP_BYTES) {
    throw new Refusal('too_large', `the backup is over the limit of ${MAX_BACKUP_BYTES} bytes`);
  }
  const { time, chain, wallet, packs } = parseJson(Backup, text, 'the backup');
  const gap: Range = [time, secondsOf(purse.now())];
  if (gap[1] < time) throw new Refusal('too_early', "the backup is newer than this device's clock");
  await purse.state.update(async (state) => {
    if (state.plate) throw new Refusal('conflict', `this wallet already belongs to ${state.plate}`);
    const directory = await purse.directory.adopt(chain);
    for (const [kid, holding] of Object.entries(wallet.holdings)) {
      const key = directory.keys.get(kid);
      if (!key)
        throw new Refusal('bad_backup', 'the backup has tokens of a key that is not listed');
      markGap(purse.core, holding, key.terms, gap);
      for (const first of holding.packs) {
        const pack = packs[packName(kid, first)];
        if (!pack) throw new Refusal('bad_backup', 'the backup lacks a pack of tokens');
        await purse.shelf.put(packName(kid, first), JSON.stringify(pack));
      }
    }
    Object.assign(state, wallet, { gaps: [...wallet.gaps, gap] });
  });
}
