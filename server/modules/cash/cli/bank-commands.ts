// The bank operator's commands.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { MAX_TRANSFER } from '../../../../protocol/cash/amounts.ts';
import { Currency } from '../../../../protocol/money.ts';
import { subcommand, wholeNumber } from '../../../cli/options.ts';
import { rootKeyOption } from '../../cli/root-key.ts';
import { DEFAULT_SCHEDULE } from '../schedule.ts';
import { amountUpTo, outOption, parseId } from './options.ts';

const keys = (): Promise<typeof import('./keys.ts')> => import('./keys.ts');
const books = (): Promise<typeof import('./books.ts')> => import('./books.ts');

function parseCurrency(text: string): string {
  if (Currency.safeParse(text.toUpperCase()).success) return text.toUpperCase();
  throw new InvalidArgumentError('It needs an ISO 4217 code such as EUR.');
}

function textUpTo(max: number): (text: string) => string {
  return (text) => {
    if (text.trim() && text.length <= max) return text.trim();
    throw new InvalidArgumentError(`It needs 1 to ${max} characters.`);
  };
}

function withSchedule(command: Command): Command {
  const { periods, withdrawDays, payDays, depositDays, reclaimDays } = DEFAULT_SCHEDULE;
  const days = wholeNumber(1, 3650);
  return command
    .option('--periods <n>', 'how many periods to make keys for', wholeNumber(1, 60), periods)
    .option('--withdraw-days <n>', 'the length of a period', days, withdrawDays)
    .option('--pay-days <n>', 'how much longer its coins can be paid', days, payDays)
    .option('--deposit-days <n>', 'how much longer they can be deposited', days, depositDays)
    .option('--reclaim-days <n>', 'how long they can then be reclaimed', days, reclaimDays)
    .addOption(rootKeyOption('cash'));
}

export function addBankCommands(cash: Command): void {
  withSchedule(subcommand(cash, 'init', 'switch cash on, and make the first keys'))
    .option('--name <text>', 'what wallets call the bank', textUpTo(45), 'Blindtab Bank')
    .option('--currency <code>', 'of every coin and balance', parseCurrency, 'USD')
    .addOption(
      new Option('--serial <scope>', 'one withdrawal session for each key and account, or each key')
        .choices(['account', 'key'])
        .default('account'),
    )
    .action(async (options) => (await keys()).init(options));
  withSchedule(subcommand(cash, 'rotate', 'add keys for the next periods')).action(
    async (options) => (await keys()).rotate(options),
  );
  subcommand(cash, 'keys', 'list the keys that have not run out').action(async (options) =>
    (await keys()).list(options),
  );
  subcommand(cash, 'revoke [kids...]', 'end stolen keys; their coins can only be reclaimed')
    .option('--all', 'every live key, as after a break-in')
    .addOption(rootKeyOption('cash'))
    .action(async (kids: string[], options, command: Command) => {
      if (kids.length > 0 === Boolean(options.all)) command.error('error: give kids, or --all');
      await (await keys()).revoke(kids, options);
    });

  for (const [name, sign, direction] of [
    ['credit', 1, 'into'],
    ['debit', -1, 'out of'],
  ] as const) {
    subcommand(cash, name, `record a bank transfer ${direction} an account`)
      .argument('<account>', "the account's id", parseId)
      .argument('<amount>', 'such as 12.50', amountUpTo(MAX_TRANSFER))
      .option('--reference <text>', 'a transfer is recorded once for each', textUpTo(200))
      .action(async (account: string, cents: number, options) =>
        (await books()).recordTransfer(account, sign * cents, options),
      );
  }
  subcommand(cash, 'accounts', 'list the accounts and their balances').action(async (options) =>
    (await books()).showAccounts(options),
  );
  subcommand(cash, 'audit', 'check balances and coins against the ledger').action(async (options) =>
    (await books()).showAudit(options),
  );
  subcommand(cash, 'cases', 'list double spenders, or give the proof against one')
    .argument('[account]', "the account's id", parseId)
    .addOption(outOption('the proof'))
    .action(async (account: string | undefined, options, command: Command) => {
      if (options.out && !account) command.error('error: --out needs an account');
      const { showCases, showProof } = await books();
      await (account ? showProof(account, options) : showCases(options));
    });
}
