import { describe, expect, it } from 'vitest';
import * as core from '#core/cash.js';
import { openWallet } from '../../apps/cash/wallet.ts';
import { memoryShelf } from '../../apps/shared/saved.ts';
import { verifyGuilt } from '../../protocol/cash/guilt.ts';
import { guiltProof } from '../../server/modules/cash/cases.ts';
import { ENGINES } from '../support/context.ts';
import { sell, testBank } from './support.ts';

describe.each(ENGINES)('a bank on %s', (engine) => {
  it('credits a payment once, and names a copied wallet that pays again', async () => {
    const bank = await testBank({}, engine);
    const disk = new Map();
    const wallet = await bank.wallet(2000, { shelf: memoryShelf(disk), spare: 5 });
    const copy = openWallet(bank.deps({ shelf: memoryShelf(new Map(disk)) }));
    const [shop, other] = [await bank.till(), await bank.till()];

    const payment = await sell(shop, wallet, 350);
    expect(await shop.deposit()).toEqual({ payments: 1, credited: 350, claimed: 0, refused: [] });
    const repeats = await Promise.all([1, 2, 3].map(() => bank.api.deposit(bank.keys, payment)));
    for (const { signed } of repeats)
      expect(signed).toEqual((await shop.view()).sales[0].receipt.signed);
    expect([await bank.balance(shop.account), await bank.accused()]).toEqual([350, []]);

    // The same coins, and a cent that was not spent before.
    await sell(other, copy, 351);
    expect(await other.deposit()).toMatchObject({ credited: 1, claimed: 350 });
    expect(await bank.accused()).toEqual([wallet.account]);
    const proof = await guiltProof(bank.context.store, wallet.account);
    expect(verifyGuilt(core, proof)).toEqual({ bank: bank.keys.bank, account: wallet.account });
    await expect(wallet.withdraw(5)).rejects.toMatchObject({ code: 'account_frozen' });
    expect(await bank.audit()).toMatchObject({ issued: 2000, deposited: 351, problems: [] });
  });
});
