import { Command } from 'commander';
import { simulateCommand } from '../../../../demo/toll/simulate/command.ts';
import { moduleServeCommand } from '../../cli/serve.ts';
import { addAccountCommands } from './accounts.ts';
import { addCaseCommands } from './cases.ts';
import { addGantryCommands } from './gantry.ts';
import { reconcileCommand } from './reconcile.ts';
import { addSetupCommands } from './setup.ts';
import { addWalletCommands } from './wallet.ts';

export function tollCommand(): Command {
  const toll = new Command('toll').description('road tolls that keep no record of honest trips');
  addSetupCommands(toll);
  toll.addCommand(moduleServeCommand('toll'));
  addGantryCommands(toll);
  addAccountCommands(toll);
  addCaseCommands(toll);
  addWalletCommands(toll);
  return toll.addCommand(reconcileCommand()).addCommand(simulateCommand());
}
