// Paying in with cash. A payment is stored before it is sent, and sent until the operator answers.

import { Refusal } from '../../protocol/errors.ts';
import { isPassing } from '../../protocol/remote.ts';
import type { Statement } from '../../protocol/toll/driver.ts';
import { BILL, PAY } from '../../protocol/toll/extras.ts';
import type { Purse } from './purse.ts';

/** It replaces a bill that has not been paid. */
export async function askForBill(purse: Purse, cents: number): Promise<string> {
  await resendPayment(purse);
  const { bill } = await purse.call(BILL, { cents });
  await purse.state.update((wallet) => Object.assign(wallet, { bill }));
  return bill;
}

export async function pay(purse: Purse, payment: string): Promise<Statement> {
  await purse.state.update((wallet) => {
    if (wallet.payment && wallet.payment !== payment) {
      throw new Refusal('conflict', 'an earlier payment has not reached the operator yet');
    }
    wallet.payment = payment;
  });
  try {
    const statement = await purse.call(PAY, { payment });
    await purse.state.update((wallet) => Object.assign(wallet, { bill: null, payment: null }));
    return statement;
  } catch (error) {
    // The bill stays, and a cash wallet gives the same payment for it again.
    if (!isPassing(error))
      await purse.state.update((wallet) => Object.assign(wallet, { payment: null }));
    throw error;
  }
}

export async function resendPayment(purse: Purse): Promise<void> {
  const { payment } = await purse.state.read();
  if (payment) await pay(purse, payment);
}
