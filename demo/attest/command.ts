import { Command } from 'commander';

export function attestDemoCommand(): Command {
  return new Command('attest');
}
