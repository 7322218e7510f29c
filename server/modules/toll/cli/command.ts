import { Command } from 'commander';
import { moduleServeCommand } from '../../cli/serve.ts';

export function tollCommand(): Command {
  return new Command('toll').addCommand(moduleServeCommand('toll'));
}
