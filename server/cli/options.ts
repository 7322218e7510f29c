// Options that several commands share.
import { type Command, Option } from 'commander';
import { processClock } from '../../host/clock.ts';
import { jsonOption } from '../../host/options.ts';
import { printJson } from '../../host/process.ts';
import { type Context, closeContext, openContext } from '../context.ts';

export { jsonOption, wholeNumber } from '../../host/options.ts';

export function dirOption(): Option {
  return new Option('--dir <path>', "the network's folder").env('BLINDTAB_DIR').default('.');
}

/** What every {@link subcommand} takes. */
export interface Shared {
  dir: string;
  json?: boolean;
}

export function subcommand(parent: Command, usage: string, description: string): Command {
  return parent
    .command(usage)
    .description(description)
    .addOption(dirOption())
    .addOption(jsonOption());
}

export function show(json: boolean | undefined, value: unknown, lines: string[]): void {
  if (json) printJson(value);
  else console.log(lines.join('\n'));
}

/** Runs a command's body on the network in `dir`. */
export async function withNetwork<T>(
  dir: string,
  body: (context: Context) => Promise<T>,
): Promise<T> {
  const context = await openContext(dir, processClock, process.env);
  try {
    return await body(context);
  } finally {
    await closeContext(context);
  }
}
