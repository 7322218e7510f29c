// The PIR server's process.
import { Command, Option } from 'commander';
import { z } from 'zod';
import { createLogger } from '../host/log.ts';
import { parsedBy, wholeNumber } from '../host/options.ts';
import { announce, runProgram, untilStopped } from '../host/process.ts';
import { PirPart } from '../protocol/pir.ts';
import { type Settings, servePir } from './service.ts';

const POLL_MS = 5000;
const PATIENCE_MS = 10_000;

const program = new Command('blindtab-pir-server')
  .description("answer PIR requests for a server's catalogs until stopped")
  .requiredOption(
    '--server <url>',
    'the server whose catalogs to serve',
    parsedBy(z.url({ protocol: /^https?$/, error: 'needs an http or https address' })),
  )
  .option('--host <address>', 'where to listen; only the server should reach it', '127.0.0.1')
  .option('--port <number>', 'the port, or 0 for any free one', wholeNumber(0, 65_535), 8471)
  .addOption(
    new Option('--part <i/n>', 'hold the i-th of n shares of every catalog')
      .argParser(parsedBy(PirPart))
      .default({ part: 1, of: 1 }, '1/1'),
  )
  .option('--queue <requests>', 'the most requests in hand at once', wholeNumber(1, 4096), 64)
  .action(async (options: Omit<Settings, 'pollMs' | 'patienceMs'>) => {
    const stopped = untilStopped();
    const settings = { ...options, pollMs: POLL_MS, patienceMs: PATIENCE_MS };
    const service = await servePir(settings, createLogger('pir-server'));
    announce(service.url);
    await stopped;
    await service.close();
  });

await runProgram(program);
