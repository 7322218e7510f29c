// `blindtab trustee …` starts the trustee's own program, which shares no state with the server.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Command } from 'commander';
import { distPath } from '../../host/dist.ts';
import { untilStopped } from '../../host/process.ts';

const PROGRAM = distPath('trustee/main.js');

export function trusteeCommand(): Command {
  return new Command('trustee')
    .description('be a trustee: init, join, run, backup, log and more')
    .helpOption(false)
    .allowUnknownOption()
    .argument('[arguments...]')
    .action(async (args: string[]) => {
      const child = spawn(process.execPath, [PROGRAM, ...args], { stdio: 'inherit' });
      void untilStopped().then(() => child.kill());
      const [code] = await once(child, 'exit');
      process.exitCode = code ?? 1;
    });
}
