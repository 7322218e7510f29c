import { Command } from 'commander';
import { moduleServeCommand } from '../../cli/serve.ts';

export function cashCommand(): Command {
  return new Command('cash').addCommand(moduleServeCommand('cash'));
}
