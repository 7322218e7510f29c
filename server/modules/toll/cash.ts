// Taking cash. The operator is an ordinary payee at a bank, and deposits before it credits.
import * as cash from '#core/cash.js';
import { type Bank, bankAt } from '../../../protocol/cash/bank.ts';
import type { Keyring } from '../../../protocol/cash/keys.ts';
import type { AccountState } from '../../../protocol/cash/messages.ts';
import { makeBill, verifyPayment } from '../../../protocol/cash/payee.ts';
import { asRefusal, Refusal } from '../../../protocol/errors.ts';
import { CENT } from '../../../protocol/money.ts';
import { atomically } from '../../store/open.ts';
import { billById, insertBill, markBillPaid } from '../../store/toll/bills.ts';
import { getSecret, putSecret } from '../secrets.ts';
import { post } from './accounts.ts';
import type { Toll } from './toll.ts';

const SECRET = 'cash account';

async function reachBank({ settings, context }: Toll): Promise<{ bank: Bank; keys: Keyring }> {
  if (!settings.bank) throw new Refusal('not_found', 'this operator takes no cash');
  const bank = bankAt({ core: cash, url: settings.bank.url, fetch, now: context.now });
  const keys = await bank.keys(settings.bank.id);
  if (keys.currency !== settings.currency) {
    throw new Refusal(
      'wrong_bank',
      `tolls are in ${settings.currency}, and cash in ${keys.currency}`,
    );
  }
  return { bank, keys };
}

/** The operator's account at the bank, which is opened on first use. */
async function openAccount(toll: Toll): Promise<{ bank: Bank; keys: Keyring; secret: Uint8Array }> {
  const { bank, keys } = await reachBank(toll);
  const secret = await getSecret(toll.context, 'toll', SECRET).catch(async (error) => {
    if (asRefusal(error)?.code !== 'not_found') throw error;
    await putSecret(toll.context, 'toll', SECRET, cash.newAccountSecret());
    // Another replica's may have come first.
    return getSecret(toll.context, 'toll', SECRET);
  });
  await bank.register(keys, secret);
  return { bank, keys, secret };
}

export async function takings(toll: Toll): Promise<AccountState> {
  const { bank, keys, secret } = await openAccount(toll);
  return bank.account(keys, secret);
}

export async function billFor(toll: Toll, account: string, cents: number): Promise<string> {
  const { keys, secret } = await openAccount(toll);
  const context = `${toll.context.config.name}: toll account ${account}`;
  const { id, bill } = makeBill(cash, keys, secret, { amount: cents, context });
  await insertBill(toll.store, { id, account, cents, payment: null });
  return bill;
}

/** Safe to repeat, also after a crash between the bank's receipt and the credit. */
export async function takePayment(toll: Toll, account: string, payment: string): Promise<void> {
  const { bank, keys } = await reachBank(toll);
  const { id, offer } = verifyPayment(cash, keys, payment);
  const bill = await billById(toll.store, offer.id);
  if (bill?.account !== account) {
    throw new Refusal('not_found', 'the payment is for no bill of this account');
  }
  if (bill.payment === id) return;
  if (bill.payment) throw new Refusal('conflict', 'another payment has paid that bill');

  const { credited } = (await bank.deposit(keys, payment)).receipt;
  if (credited < bill.cents) {
    throw new Refusal('token_spent', 'the bank says that coins of this payment were spent before');
  }
  await atomically(toll.store, async (tx) => {
    await post(toll, tx, {
      account,
      reference: `cash ${id}`,
      kind: 'payment',
      amount: credited * CENT,
    });
    await markBillPaid(tx, bill.id, id);
  });
}
