// `blindtab demo attest`.
import { Command } from 'commander';
import { untilInterrupted } from '../interrupt.ts';
import { portOption } from '../options.ts';
import type { DemoOptions } from './demo.ts';

export function attestDemoCommand(): Command {
  return new Command('attest')
    .description('cars that sign ten messages a second, change pseudonyms, and are revoked')
    .option('--once', 'tell the story and exit')
    .addOption(portOption())
    .action(async ({ once = false, port = 0 }: Partial<DemoOptions>) => {
      const { runAttestDemo } = await import('./demo.ts');
      await untilInterrupted((signal) => runAttestDemo({ once, port }, signal));
    });
}
