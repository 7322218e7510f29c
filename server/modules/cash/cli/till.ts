// `cash till`, `offer`, `accept` and `deposit`.
import { openTill, type Till, type TillView } from '../../../../apps/cash/till.ts';
import { printable } from '../../../../host/terminal.ts';
import { formatCents } from '../../../../protocol/cash/amounts.ts';
import { Refusal } from '../../../../protocol/errors.ts';
import { show } from '../../../cli/options.ts';
import { folderDeps, handOver, readArmored } from './apps.ts';
import type { AppOptions } from './options.ts';

type Options = AppOptions & { till: string };

async function open(
  options: Options,
): Promise<{ till: Till; view: TillView; money(cents: number): string }> {
  const till = openTill(folderDeps(options.till));
  const view = await till.view();
  if (view) return { till, view, money: (cents) => formatCents(cents, view.currency) };
  throw new Refusal('not_found', `${options.till} holds no till; run \`blindtab cash till join\``);
}

export async function showTill(options: Options): Promise<void> {
  const { view, money } = await open(options);
  show(options.json, view, [
    `Account: ${view.account}`,
    `Balance at ${printable(view.name)}: ${money(view.balance)}`,
    `To deposit: ${money(view.undeposited)}, of at most ${money(view.limit)}`,
    ...view.sales.flatMap(({ amount, refusal }) =>
      refusal ? `The bank refused a payment of ${money(amount)}: ${printable(refusal)}` : [],
    ),
  ]);
}

export async function join(url: string, options: Options & { bank?: string }): Promise<void> {
  await openTill(folderDeps(options.till)).join(url, { bank: options.bank });
  await showTill(options);
}

export async function setLimit(cents: number, options: Options): Promise<void> {
  await (await open(options)).till.setLimit(cents);
  await showTill(options);
}

export async function offer(amount: number, options: Options & { for: string }): Promise<void> {
  const { till, money } = await open(options);
  const made = await till.bill({ amount, context: options.for });
  await handOver(options, made.bill, made, `Give the customer this bill for ${money(amount)}.`);
}

export async function accept(source: string, options: Options): Promise<void> {
  const { till, money } = await open(options);
  const { isRepeat, ...sale } = await till.accept(await readArmored(source));
  if (isRepeat) throw new Refusal('bill_paid', 'the till accepted this very payment before');
  const purpose = sale.context && ` for ${printable(sale.context)}`;
  show(options.json, sale, [`Accepted ${money(sale.total)}${purpose}.`]);
}

export async function deposit(options: Options): Promise<void> {
  const { till, money } = await open(options);
  const done = await till.deposit();
  show(options.json, done, [
    `Payments deposited: ${done.payments}. Credited: ${money(done.credited)}.`,
    ...(done.claimed > 0
      ? [`Not credited, because it was spent twice: ${money(done.claimed)}.`]
      : []),
    ...done.refused.map(({ cause }) => `The bank refused a payment: ${printable(cause)}.`),
  ]);
  if (done.refused.length > 0) process.exitCode = 1;
}
