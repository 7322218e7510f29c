import { Command } from 'commander';

export function rideDemoCommand(): Command {
  return new Command('ride');
}
