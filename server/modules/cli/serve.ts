import { Command } from 'commander';
import type { ModuleName } from '../../../protocol/modules.ts';
import { dirOption, wholeNumber } from '../../cli/options.ts';
import { withModule } from './switch.ts';

/** `blindtab MODULE serve`: as `blindtab serve`, but it refuses a folder that has the module off. */
export function moduleServeCommand(module: ModuleName): Command {
  return new Command('serve')
    .description('run the server, with all that its folder has on, until stopped')
    .addOption(dirOption())
    .option('--port <n>', 'listen here, not on listen.port', wholeNumber(0, 65_535))
    .action(async ({ dir, port }: { dir: string; port?: number }) => {
      const { runService } = await import('../../cli/serve.ts');
      const { serve } = await import('../../serve.ts');
      await withModule(dir, module, (context) => runService(context, port, serve));
    });
}
