// `toll wallet`: a driver's wallet in a folder, for a unit in the car that has no browser.

import { type Command, Option } from 'commander';
import { z } from 'zod';
import { saved } from '../../../../apps/shared/saved.ts';
import { createWallet, type Wallet } from '../../../../apps/toll/wallet.ts';
import { MAX_BACKUP_BYTES } from '../../../../apps/toll/wallet-state.ts';
import { processClock } from '../../../../host/clock.ts';
import { readInputFile, writeOutputFile } from '../../../../host/files.ts';
import { parsedBy } from '../../../../host/options.ts';
import { printJson } from '../../../../host/process.ts';
import { printTable } from '../../../../host/terminal.ts';
import { fromUtf8, PublicKey, toBase64 } from '../../../../protocol/bytes.ts';
import { parseAmount } from '../../../../protocol/cash/amounts.ts';
import { Refusal } from '../../../../protocol/errors.ts';
import { decimalOf } from '../../../../protocol/money.ts';
import { monthName, type Position, secondsOf } from '../../../../protocol/toll/terms.ts';
import { jsonOption, show, wholeNumber } from '../../../cli/options.ts';
import { folderAttester } from '../../attest/cli/attester.ts';
import { folderShelf } from '../../cli/folder-shelf.ts';
import { core } from '../core.ts';
import { printStatement } from './accounts.ts';
import { month, position } from './options.ts';

interface WalletOptions {
  wallet: string;
  json?: boolean;
  vehicle?: string;
}

interface RegisterOptions extends WalletOptions {
  server: string;
  code?: string;
  rootKey?: string;
}

interface BuyOptions extends WalletOptions {
  class?: string;
  month?: number;
  packs?: number;
}

const MAX_PAYMENT_BYTES = 65_536;
const Home = z.object({ version: z.literal(1), server: z.string().nullable() });

async function openWallet(options: WalletOptions & Partial<RegisterOptions>): Promise<Wallet> {
  const shelf = folderShelf(options.wallet);
  const home = saved(shelf, 'toll-server', Home, () => ({ version: 1 as const, server: null }));
  const server = options.server ?? (await home.read()).server;
  if (!server) {
    throw new Refusal(
      'not_found',
      `${options.wallet} holds no wallet; run \`toll wallet register\``,
    );
  }
  const attester = options.vehicle ? folderAttester(options.vehicle) : undefined;
  const { rootKey } = options;
  const wallet = createWallet({ core, shelf, fetch, now: processClock, server, rootKey, attester });
  if (options.server) {
    // Fails on another operator's keys, before the address is kept.
    await wallet.directory.refresh();
    await home.update((state) => Object.assign(state, { server }));
  }
  return wallet;
}

export function addWalletCommands(toll: Command): void {
  const parent = toll.command('wallet').description("a driver's wallet in a folder");
  const command = (usage: string, description: string): Command =>
    parent
      .command(usage)
      .description(description)
      .addOption(new Option('--wallet <folder>', 'where it is kept').makeOptionMandatory())
      .addOption(jsonOption());

  command('register <plate>', 'open an account')
    .requiredOption('--server <origin>', "the operator's")
    .option('--code <text>', "the operator's invitation for the plate")
    .option('--root-key <hex>', 'to pin; by default the first one seen', parsedBy(PublicKey))
    .action(async (plate: string, options: RegisterOptions) => {
      const wallet = await openWallet(options);
      const statement = await wallet.register(plate, options.code);
      const isSpot = (await wallet.view()).keys.some(({ terms }) => terms.scheme === 'spot');
      show(options.json, statement, [`Registered ${statement.plate} (${statement.billing}).`]);
      if (isSpot) console.error('This operator can link every token that a gantry hears to you.');
    });

  command('bill <amount>', 'print a bill, for `cash wallet pay`').action(
    async (amount: string, options: WalletOptions) => {
      const bill = await (await openWallet(options)).bill(parseAmount(amount));
      show(options.json, { bill }, [bill]);
    },
  );

  command('pay <file>', "hand over that bill's payment").action(
    async (path: string, options: WalletOptions) => {
      const payment = fromUtf8(await readInputFile(path, MAX_PAYMENT_BYTES));
      const statement = await (await openWallet(options)).pay(payment);
      show(options.json, statement, [`Paid. The balance is ${decimalOf(statement.balance)}.`]);
    },
  );

  command('backup <file>', 'save the wallet, unencrypted').action(
    async (path: string, options: WalletOptions) => {
      await writeOutputFile(path, await (await openWallet(options)).backup());
      show(options.json, { file: path }, [
        `Saved ${path}. Whoever has it can drive on your account.`,
      ]);
    },
  );

  command('restore <file>', 'into a new folder; each slot since the backup counts as driven')
    .requiredOption('--server <origin>', "the operator's")
    .action(async (path: string, options: RegisterOptions) => {
      const backup = fromUtf8(await readInputFile(path, MAX_BACKUP_BYTES));
      const wallet = await openWallet(options);
      await wallet.restore(backup);
      const { plate } = await wallet.view();
      show(options.json, { plate }, [`Restored ${plate}. Stop using the old wallet.`]);
    });

  command('dispute <case> <reason>', 'dispute a fine').action(
    async (id: string, reason: string, options: WalletOptions) => {
      const statement = await (await openWallet(options)).dispute(id, reason);
      show(options.json, statement, [`Case ${id} is disputed.`]);
    },
  );

  command('buy', 'buy tokens')
    .option(
      '--packs <n>',
      'by default one, or in `timed` the rest of the month',
      wholeNumber(1, 10_000),
    )
    .option('--class <name>', "by default the operator's first")
    .option('--month <YYYY-MM>', 'this month or the next', month)
    .option('--vehicle <folder>', 'from `attest join`, if the operator asks for an attestation')
    .action(async (options: BuyOptions) => {
      const { packs, month, class: priceClass } = options;
      const wallet = await openWallet(options);
      const bought = await wallet.buy({ packs, month, priceClass });
      show(options.json, { bought }, [`Bought ${bought} tokens.`]);
    });

  command('frame', 'print the frame for this second, in base64; nothing on a free road')
    .requiredOption('--at <lat,lon>', 'where the car is', position)
    .action(async (options: WalletOptions & { at: Position }) => {
      const wallet = await openWallet(options);
      const time = secondsOf(processClock());
      const frame = await wallet.frame(time, options.at);
      const text = frame && toBase64(frame);
      show(options.json, { time, frames: text ? [text] : [] }, [text ?? '']);
    });

  command('status', 'show the tokens left, and the statement').action(
    async (options: WalletOptions) => {
      const wallet = await openWallet(options);
      await wallet.refresh();
      const [{ keys }, statement] = [await wallet.view(), await wallet.statement()];
      const tokens = keys
        .filter(({ held }) => held > 0)
        .map(({ terms, held, used, left }) => {
          return { month: monthName(terms.month), class: terms.priceClass, held, used, left };
        });
      if (options.json) return printJson({ tokens, ...statement });
      printTable(tokens);
      printStatement(statement);
    },
  );

  command('refund', 'hand back the unused tokens of closed months').action(
    async (options: WalletOptions) => {
      const refunds = await (await openWallet(options)).refund();
      const lines = refunds.map(
        ({ month, priceClass, refunded, amount }) =>
          `${monthName(month)}, ${priceClass}: ${decimalOf(amount)} for ${refunded} tokens.`,
      );
      show(options.json, refunds, lines.length > 0 ? lines : ['No refund is open.']);
    },
  );
}
