// What each `cash wallet` command does.

import { MAX_BACKUP_BYTES } from '../../../../apps/cash/backup.ts';
import { openWallet, type Wallet } from '../../../../apps/cash/wallet.ts';
import { remarksOn, type WalletView } from '../../../../apps/cash/wallet-view.ts';
import { writeOutputFile } from '../../../../host/files.ts';
import { printable } from '../../../../host/terminal.ts';
import { formatCents } from '../../../../protocol/cash/amounts.ts';
import { Refusal } from '../../../../protocol/errors.ts';
import { plural } from '../../../../protocol/plural.ts';
import { show } from '../../../cli/options.ts';
import { folderDeps, handOver, readArmored, readText } from './apps.ts';
import type { AppOptions } from './options.ts';

type Options = AppOptions & { wallet: string };

async function open(options: Options): Promise<{ wallet: Wallet; view: WalletView }> {
  const wallet = openWallet(folderDeps(options.wallet));
  const view = await wallet.view();
  if (view) return { wallet, view };
  const cause = `${options.wallet} holds no wallet; run \`blindtab cash wallet join\``;
  throw new Refusal('not_found', cause);
}

export async function showWallet(options: Options): Promise<void> {
  const { view } = await open(options);
  show(options.json, view, [
    `Account: ${view.account}`,
    `Balance at ${printable(view.name)}: ${formatCents(view.balance, view.currency)}`,
    `Cash: ${formatCents(view.cash, view.currency)} in ${plural(view.coins.length, 'coin')}`,
    ...remarksOn(view),
  ]);
}

export async function join(url: string, options: Options & { bank?: string }): Promise<void> {
  await openWallet(folderDeps(options.wallet)).join(url, { bank: options.bank });
  await showWallet(options);
}

export async function withdraw(cents: number, options: Options & { refill?: true }): Promise<void> {
  const { wallet } = await open(options);
  await wallet.withdraw(cents);
  if (options.refill) await wallet.setRefill(cents);
  await showWallet(options);
}

export async function pay(source: string, options: Options & { overpay?: true }): Promise<void> {
  const [{ wallet }, bill] = [await open(options), await readArmored(source)];
  const payment = await wallet.pay(bill, { overpay: options.overpay });
  const { payee, amount, total, currency, context } = await wallet.quote(bill);
  const purpose = context && ` for ${printable(context)}`;
  const note = `Paid ${formatCents(total, currency)}${purpose}. Give the shop this payment.`;
  await handOver(options, payment, { payee, amount, total, context, payment }, note);
}

export async function sync(
  options: Options & { reclaimShown?: true; stopRefill?: true },
): Promise<void> {
  const { wallet } = await open(options);
  if (options.stopRefill) await wallet.setRefill(null);
  await wallet.sync();
  if (options.reclaimShown) await wallet.reclaimShown();
  await showWallet(options);
}

export async function backup(file: string, options: Options): Promise<void> {
  await writeOutputFile(file, await (await open(options)).wallet.backup());
  show(options.json, { file }, [`Keep ${file} secret: it opens the account.`]);
}

export async function restore(file: string, options: Options & { url?: string }): Promise<void> {
  const text = await readText(file, MAX_BACKUP_BYTES);
  await openWallet(folderDeps(options.wallet)).restore(text, options.url);
  await showWallet(options);
}
