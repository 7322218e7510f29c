import { Command } from 'commander';

export function tollDemoCommand(): Command {
  return new Command('toll');
}
