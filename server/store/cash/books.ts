// The sums that an audit compares, all read at one moment.
import { engineOf, type Store } from '../open.ts';
import type { Entry } from './accounts.ts';
import { type KeyCount, keyCounts } from './keys.ts';

export interface Books {
  accounts: number;
  balances: number;
  /** Accounts whose balance is negative, or not the sum of their entries. */
  unexplained: string[];
  ledger: { kind: Entry['kind']; cents: number }[];
  keys: KeyCount[];
  answers: { kid: string; coins: number }[];
  spent: { kid: string; coins: number }[];
}

export function readBooks(store: Store): Promise<Books> {
  const plain = store.transaction();
  const snapshot =
    engineOf(store) === 'sqlite' ? plain : plain.setIsolationLevel('repeatable read');
  return snapshot.execute(async (tx) => {
    const coinsIn = (table: 'cash_answers' | 'cash_spent'): Promise<Books['spent']> =>
      tx
        .selectFrom(table)
        .select((eb) => ['kid', eb.fn.countAll<number>().as('coins')])
        .groupBy('kid')
        .execute();
    const { accounts, balances } = await tx
      .selectFrom('cash_accounts')
      .select(({ fn }) => [
        fn.countAll<number>().as('accounts'),
        fn.sum<number | null>('balance').as('balances'),
      ])
      .executeTakeFirstOrThrow();
    const entries = tx
      .selectFrom('cash_ledger')
      .select((eb) => ['account', eb.fn.sum<number>('cents').as('cents')])
      .groupBy('account');
    const unexplained = await tx
      .selectFrom('cash_accounts')
      .leftJoin(entries.as('entries'), 'entries.account', 'cash_accounts.id')
      .select('id')
      .where((eb) =>
        eb('balance', '<', 0).or('balance', '<>', eb.fn.coalesce('entries.cents', eb.lit(0))),
      )
      .execute();
    return {
      accounts,
      balances: balances ?? 0,
      unexplained: unexplained.map(({ id }) => id),
      ledger: await tx
        .selectFrom('cash_ledger')
        .select((eb) => ['kind', eb.fn.sum<number>('cents').as('cents')])
        .groupBy('kind')
        .execute(),
      keys: await keyCounts(tx),
      answers: await coinsIn('cash_answers'),
      spent: await coinsIn('cash_spent'),
    };
  });
}
