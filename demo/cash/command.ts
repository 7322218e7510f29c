import { Command } from 'commander';

export function cashDemoCommand(): Command {
  return new Command('cash');
}
