// Options that several commands share.
import { Option } from 'commander';
import { processClock } from '../../host/clock.ts';
import { type Context, closeContext, openContext } from '../context.ts';

export { jsonOption, wholeNumber } from '../../host/options.ts';

export function dirOption(): Option {
  return new Option('--dir <path>', "the network's folder").env('BLINDTAB_DIR').default('.');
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
