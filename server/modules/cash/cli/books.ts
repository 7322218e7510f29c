// `cash credit`, `debit`, `accounts`, `audit` and `cases`.
import { writeOutputFile } from '../../../../host/files.ts';
import { printJson } from '../../../../host/process.ts';
import { printTable } from '../../../../host/terminal.ts';
import { formatCents } from '../../../../protocol/cash/amounts.ts';
import { encodeJson } from '../../../../protocol/parse.ts';
import { dateOf } from '../../../../protocol/time.ts';
import { type Shared, show } from '../../../cli/options.ts';
import { listAccounts } from '../../../store/cash/accounts.ts';
import { listCases, sumClaims } from '../../../store/cash/cases.ts';
import { withModule } from '../../cli/switch.ts';
import { transfer } from '../accounts.ts';
import { audit } from '../audit.ts';
import { type Bank, bankOf } from '../bank.ts';
import { guiltProof } from '../cases.ts';

function withBank(
  dir: string,
  body: (bank: Bank, money: (cents: number) => string) => Promise<void>,
): Promise<void> {
  return withModule(dir, 'cash', async (context) => {
    const { currency } = await bankOf(context).keys();
    await body(bankOf(context), (cents) => formatCents(cents, currency));
  });
}

export function recordTransfer(
  account: string,
  cents: number,
  { dir, json, reference }: Shared & { reference?: string },
): Promise<void> {
  return withBank(dir, async (bank, money) => {
    const balance = await transfer(bank, account, cents, reference);
    show(json, { account, balance }, [`The balance is ${money(balance)}.`]);
  });
}

export function showAccounts({ dir, json }: Shared): Promise<void> {
  return withBank(dir, async ({ context }, money) => {
    const rows = await listAccounts(context.store);
    const accounts = rows.map(({ id, balance, frozen }) => ({
      account: id,
      balance,
      frozen: frozen === 1,
    }));
    if (json) return printJson({ accounts });
    if (accounts.length === 0) console.log('There are no accounts yet.');
    printTable(
      accounts.map(({ account, balance, frozen }) => ({
        account,
        balance: money(balance),
        state: frozen ? 'frozen' : 'open',
      })),
    );
  });
}

export function showAudit({ dir, json }: Shared): Promise<void> {
  return withBank(dir, async (bank, money) => {
    const result = await audit(bank);
    const { currency: _, accounts, problems, ...sums } = result;
    show(json, result, [
      `${'accounts'.padEnd(12)}${String(accounts).padStart(14)}`,
      ...Object.entries(sums).map(([name, cents]) => name.padEnd(12) + money(cents).padStart(18)),
      ...(problems.length > 0 ? problems.map((text) => `Problem: ${text}.`) : ['The books agree.']),
    ]);
    if (problems.length > 0) process.exitCode = 1;
  });
}

export function showCases({ dir, json }: Shared): Promise<void> {
  return withBank(dir, async ({ context: { store } }, money) => {
    const cases = (await listCases(store)).map(({ account, day }) => ({
      account,
      date: dateOf(day),
    }));
    const claims = await sumClaims(store);
    const lines = cases.flatMap(({ account, date }) => [
      `${date}  ${account} paid a coin twice`,
      ...claims
        .filter(({ accused }) => accused === account)
        .map(({ payee, cents }) => `  ${payee} claims ${money(cents)}`),
    ]);
    show(json, { cases, claims }, lines.length > 0 ? lines : ['Nobody has paid a coin twice.']);
  });
}

export function showProof(
  account: string,
  { dir, json, out }: Shared & { out?: string },
): Promise<void> {
  return withBank(dir, async ({ context }) => {
    const proof = await guiltProof(context.store, account);
    if (!out) return printJson(proof);
    await writeOutputFile(out, encodeJson(proof));
    show(json, { account, file: out }, [
      `Anyone can check ${out} with \`blindtab cash verify-guilt\`.`,
    ]);
  });
}
