import { Command } from 'commander';
import { announce, untilStopped } from '../../host/process.ts';
import { serve } from '../serve.ts';
import { dirOption, withNetwork } from './options.ts';

export function serveCommand(): Command {
  return new Command('serve')
    .description('run the server and its jobs until stopped')
    .addOption(dirOption())
    .action(({ dir }: { dir: string }) =>
      withNetwork(dir, async (context) => {
        const server = await serve(context);
        announce(server.url);
        await untilStopped();
        await server.close();
      }),
    );
}
