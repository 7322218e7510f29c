import * as core from '#core/cash.js';
import { creditAccount, customersOf, setUpBank } from '../../demo/cash/bank.ts';
import { bankAt } from '../../protocol/cash/bank.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { audit } from '../../server/modules/cash/audit.ts';
import { bankOf } from '../../server/modules/cash/bank.ts';
import { findAccount } from '../../server/store/cash/accounts.ts';
import { listCases } from '../../server/store/cash/cases.ts';
import { served, testContext } from '../support/context.ts';

/** A running bank in this process, on a clock that the test moves. `config` may add modules. */
export async function testBank(config = {}, engine = undefined) {
  const settings = { ads: { enabled: false }, ...config, cash: { enabled: true, ...config.cash } };
  const { context, clock } = await testContext(settings, engine);
  const keys = await setUpBank(context);
  const url = await served(context);
  return {
    ...customersOf(context, url),
    url,
    keys,
    context,
    clock,
    /** Its public routes. */
    api: bankAt({ core, url, fetch, now: context.now }),
    credit: (account, cents) => creditAccount(context, account, cents),
    balance: async (account) => (await findAccount(context.store, 'id', account)).balance,
    accused: async () => (await listCases(context.store)).map(({ account }) => account),
    audit: () => audit(bankOf(context)),
    /** Moves the clock to noon on one of the first period's dates, such as `payEnd`. */
    reach(end, days = 0) {
      clock.time = ([...keys.coins.values()][0][end] + days + 0.5) * DAY_MS;
    },
  };
}

/** A whole sale, up to the till's accepting it. It gives the payment. */
export async function sell(till, wallet, amount, options = {}) {
  const { bill } = await till.bill({ amount, context: 'tea' });
  const payment = await wallet.pay(bill, options);
  await till.accept(payment);
  return payment;
}
