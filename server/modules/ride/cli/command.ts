import { Command } from 'commander';
import { moduleServeCommand } from '../../cli/serve.ts';

export function rideCommand(): Command {
  return new Command('ride').addCommand(moduleServeCommand('ride'));
}
