// Checks the bank's books against one another.
import { coinKey } from '../../../protocol/cash/keys.ts';
import { type Books, readBooks } from '../../store/cash/books.ts';
import type { Bank } from './bank.ts';

/** Sums are in cents. */
export interface Audit {
  currency: string;
  accounts: number;
  /** In, less out. */
  transferred: number;
  balances: number;
  issued: number;
  deposited: number;
  reclaimed: number;
  /** Coins that have not come back. */
  outstanding: number;
  /** The part of `outstanding` that no longer can. */
  lapsed: number;
  problems: string[];
}

export async function audit(bank: Bank): Promise<Audit> {
  const books = await readBooks(bank.context.store);
  const keys = await bank.keys();
  const problems = books.unexplained.map(
    (id) => `the ledger does not explain the balance of ${id}`,
  );
  const sums = { issued: 0, deposited: 0, reclaimed: 0, lapsed: 0 };
  for (const { kid, issued, deposited, reclaimed, state } of books.keys) {
    const { value, revoked, reclaimEnd } = coinKey(keys, kid);
    const rows = (table: Books['spent']): number =>
      table.find((row) => row.kid === kid)?.coins ?? 0;
    const back = deposited + reclaimed;
    sums.issued += value * issued;
    sums.deposited += value * deposited;
    sums.reclaimed += value * reclaimed;
    if (bank.today() >= reclaimEnd) sums.lapsed += value * (issued - back);
    if (state === 'dropped') continue;
    if (state === 'halted' && !revoked) problems.push(`the key ${kid} is halted; revoke it`);
    if (back > issued) problems.push(`the key ${kid} issued ${issued} coins and took back ${back}`);
    if (rows(books.answers) !== issued || rows(books.spent) !== back) {
      problems.push(`the counts of the key ${kid} do not match its coins' records`);
    }
  }

  const posted = (kind: string): number =>
    books.ledger.find((row) => row.kind === kind)?.cents ?? 0;
  const expected = { withdrawal: -sums.issued, deposit: sums.deposited, reclaim: sums.reclaimed };
  for (const [kind, cents] of Object.entries(expected)) {
    if (posted(kind) !== cents)
      problems.push(`the ledger's ${kind}s do not match the keys' counts`);
  }
  const { accounts, balances } = books;
  const outstanding = sums.issued - sums.deposited - sums.reclaimed;
  const transferred = posted('transfer');
  return {
    currency: keys.currency,
    accounts,
    transferred,
    balances,
    ...sums,
    outstanding,
    problems,
  };
}
