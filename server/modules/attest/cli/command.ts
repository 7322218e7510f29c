import { Command } from 'commander';
import { moduleServeCommand } from '../../cli/serve.ts';

export function attestCommand(): Command {
  return new Command('attest').addCommand(moduleServeCommand('attest'));
}
