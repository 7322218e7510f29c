// `blindtab cash`. Each action loads its code only when it runs.
import { Command } from 'commander';
import { simulateCommand } from '../../../../demo/cash/command.ts';
import { jsonOption } from '../../../cli/options.ts';
import { moduleServeCommand } from '../../cli/serve.ts';
import { addBankCommands } from './bank-commands.ts';
import { bankOption } from './options.ts';
import { addTillCommands } from './till-commands.ts';
import { walletCommand } from './wallet-commands.ts';

export function cashCommand(): Command {
  const cash = new Command('cash').description('offline cash: a bank, wallets and tills');
  cash.commandsGroup('For the bank:');
  addBankCommands(cash);
  cash.addCommand(moduleServeCommand('cash'));
  cash.commandsGroup('For a shop:');
  addTillCommands(cash);
  cash.commandsGroup('For anyone:');
  cash.addCommand(walletCommand());
  cash
    .command('verify-guilt <file>')
    .description('check, offline, a proof that an account paid one coin twice')
    .addOption(bankOption())
    .addOption(jsonOption())
    .action(async (file, options) => (await import('./guilt.ts')).checkProof(file, options));
  return cash.addCommand(simulateCommand());
}
