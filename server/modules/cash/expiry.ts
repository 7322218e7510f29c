// Forgets what can no longer be used: old sessions, and the secrets and coins of old keys.
import { coinKey } from '../../../protocol/cash/keys.ts';
import { HOUR_MS } from '../../../protocol/time.ts';
import type { Job } from '../../jobs/runner.ts';
import { dropCoins, keyCounts } from '../../store/cash/keys.ts';
import { deleteExpiredSessions } from '../../store/cash/sessions.ts';
import { deleteOldReceipts } from '../../store/cash/spent.ts';
import { atomically } from '../../store/open.ts';
import { deleteSecret } from '../secrets.ts';
import { bankOf } from './bank.ts';

export const expiryJob: Job = {
  name: 'cash-expiry',
  async run(context) {
    const { store, now } = context;
    const bank = bankOf(context);
    const counts = (await keyCounts(store)).filter(({ state }) => state !== 'dropped');
    const keyring = await bank.keys();
    const keys = counts.map(({ kid }) => coinKey(keyring, kid));
    // A day late, so that a replica whose clock lags still finds what it needs.
    const yesterday = bank.today() - 1;

    await deleteExpiredSessions(store, now() - HOUR_MS);
    // Deposits and reclaims need only the public key.
    const retired = keys.filter((key) => key.revoked || yesterday >= key.withdrawEnd);
    for (const { kid } of retired) await deleteSecret(context, 'cash', kid);
    const over = keys.filter((key) => yesterday >= key.reclaimEnd).map(({ kid }) => kid);
    if (over.length > 0) await atomically(store, (tx) => dropCoins(tx, over));
    await deleteOldReceipts(store, yesterday);
  },
};
