// `blindtab demo attest`.
import { Command } from 'commander';
import { wholeNumber } from '../../host/options.ts';
import { DEMO_PORT } from '../../protocol/network.ts';
import { untilInterrupted } from '../interrupt.ts';
import type { DemoOptions } from './demo.ts';

export function attestDemoCommand(): Command {
  return new Command('attest')
    .description('cars that sign ten messages a second, change pseudonyms, and are revoked')
    .option('--once', 'tell the story and exit')
    .option('--port <n>', `where to listen; by default ${DEMO_PORT}`, wholeNumber(0, 65_535))
    .action(async ({ once = false, port = once ? 0 : DEMO_PORT }: Partial<DemoOptions>) => {
      const { runAttestDemo } = await import('./demo.ts');
      await untilInterrupted((signal) => runAttestDemo({ once, port }, signal));
    });
}
