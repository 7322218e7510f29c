// Revenue, gantry lag and cases, for the operator's page and `toll status`.
import type { EntryKind } from '../../../protocol/toll/driver.ts';
import type { MonthReport, Overview } from '../../../protocol/toll/operator.ts';
import { monthOf } from '../../../protocol/toll/terms.ts';
import { countAccounts, ledgerTotals } from '../../store/toll/accounts.ts';
import { countCases } from '../../store/toll/cases.ts';
import { listGantries } from '../../store/toll/gantries.ts';
import { listMonths } from '../../store/toll/months.ts';
import { lateGantries } from './months.ts';
import type { Toll } from './toll.ts';

export async function overviewOf({ store, settings, context, seconds }: Toll): Promise<Overview> {
  const time = seconds();
  const gantries = await listGantries(store);
  const totals = await ledgerTotals(store);
  const rows = await listMonths(store);

  const months = rows.map(({ month, state, heard, lost, written_off }): MonthReport => {
    const total = (kind: EntryKind): { tokens: number; amount: number } =>
      totals.find((one) => one.month === month && one.kind === kind) ?? { tokens: 0, amount: 0 };
    return {
      ...{ month, state, heard, lost },
      issued: total('tokens').tokens,
      refunded: total('refund').tokens,
      revenue: 0 - total('tokens').amount - total('refund').amount,
      fines: 0 - total('fine').amount - total('waiver').amount,
      waitingFor: state === 'open' && month < monthOf(time) ? lateGantries(gantries, month) : [],
      writtenOff: JSON.parse(written_off),
    };
  });
  return {
    name: context.config.name,
    currency: settings.currency,
    scheme: settings.scheme,
    suite: settings.suite,
    time,
    accounts: await countAccounts(store),
    keysThrough: rows.at(-1)?.month ?? null,
    months: months.filter(({ month, issued }) => month <= monthOf(time) || issued > 0).reverse(),
    gantries: gantries.map(({ name, lat, lon, price_class, batches, through, retired }) => {
      return { name, lat, lon, priceClass: price_class, batches, through, retired: retired === 1 };
    }),
    cases: Object.fromEntries((await countCases(store)).map(({ state, count }) => [state, count])),
  };
}
