// Everything that release 0.1 of cash stored or sent must go on working.

import { expect, test } from 'vitest';
import * as core from '#core/cash.js';
import { openTill } from '../../apps/cash/till.ts';
import { openWallet } from '../../apps/cash/wallet.ts';
import { memoryShelf } from '../../apps/shared/saved.ts';
import { copyOf } from '../../demo/cash/bank.ts';
import { GuiltProof, verifyGuilt } from '../../protocol/cash/guilt.ts';
import { CASH_ROUTES } from '../../protocol/cash/messages.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { audit } from '../../server/modules/cash/audit.ts';
import { bankOf } from '../../server/modules/cash/bank.ts';
import { guiltProof } from '../../server/modules/cash/cases.ts';
import { revokeKeys } from '../../server/modules/cash/keys.ts';
import { readRootKey } from '../../server/modules/cli/root-key.ts';
import { sell, testBank } from '../cash/support.ts';
import {
  freeze,
  IS_FREEZING,
  keepOperator,
  readJson,
  recording,
  serveOperator,
  thaw,
  writeJson,
} from '../support/frozen.ts';
import { refused } from '../support/refused.ts';

const FIXTURE = 'cash-0.1';

test.runIf(IS_FREEZING)('write the fixture', () =>
  freeze(FIXTURE, async (dir) => {
    const bank = await testBank({}, 'sqlite');
    const [wire, wallets, tills, cheats] = [[], new Map(), new Map(), new Map()];
    const recorded = recording(wire);
    const wallet = await bank.wallet(9, { shelf: memoryShelf(wallets), fetch: recorded, spare: 1 });
    const till = await bank.till({ shelf: memoryShelf(tills), fetch: recorded });

    const cheat = await bank.wallet(21, { shelf: memoryShelf(cheats), fetch: recorded });
    const [copy, other] = [copyOf(bank, cheats), await bank.till()];
    await sell(till, cheat, 1);
    await sell(other, copy, 1);
    for (const shop of [till, other]) await shop.deposit();
    const { kid } = [...bank.keys.coins.values()].find(({ value }) => value === 4);
    await revokeKeys(bank.context, await readRootKey('cash', bank.context), [kid]);
    await cheat.sync();

    // Left waiting: a payment, a bill, and a withdrawal whose answer never arrived.
    await sell(till, wallet, 2);
    const { bill } = await till.bill({ amount: 3, context: 'tea' });
    const lossy = (address, init) =>
      fetch(address, init).then((reply) =>
        address.endsWith(CASH_ROUTES.answer) ? Response.error() : reply,
      );
    await expect(
      openWallet(bank.deps({ shelf: memoryShelf(wallets), fetch: lossy })).withdraw(1),
    ).rejects.toThrow();

    const [backup, proof] = [
      await wallet.backup(),
      await guiltProof(bank.context.store, cheat.account),
    ];
    writeJson(dir, 'wire.json', wire);
    writeJson(dir, 'people.json', { wallet: [...wallets], till: [...tills], bill, backup, proof });
    await keepOperator(dir, bank.context);
  }),
);

test('a frozen bank, wallet, till, bill, backup and proof finish their story', async () => {
  const dir = thaw(FIXTURE);
  const { context, clock, fetch } = await serveOperator(dir);
  const people = readJson(dir, 'people.json');
  const deps = (texts) => ({ core, shelf: memoryShelf(new Map(texts)), fetch, now: context.now });
  const [wallet, till, restored] = [
    openWallet(deps(people.wallet)),
    openTill(deps(people.till)),
    openWallet(deps([])),
  ];

  await wallet.sync();
  await till.accept(await wallet.pay(people.bill));
  expect([(await till.deposit()).credited, (await wallet.view()).cash]).toEqual([5, 5]);
  await restored.restore(people.backup);
  clock.time += 120 * DAY_MS;
  await restored.sync();
  expect(await restored.reclaimShown()).toBe(5);
  expect((await audit(bankOf(context))).problems).toEqual([]);
  const { account } = verifyGuilt(core, GuiltProof.parse(people.proof));
  expect(await guiltProof(context.store, account)).toMatchObject({ u: people.proof.u });

  const newer = (texts) =>
    texts.map(([name, text]) => [name, text.replace('"version":1', '"version":2')]);
  await expect(openWallet(deps(newer(people.wallet))).view()).rejects.toEqual(
    refused('unknown_version'),
  );
  await expect(openTill(deps(newer(people.till))).view()).rejects.toEqual(
    refused('unknown_version'),
  );
});
