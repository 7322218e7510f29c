// Options that several commands share.
import { InvalidArgumentError, Option } from 'commander';
import { type Context, closeContext, openContext } from '../context.ts';

export function dirOption(): Option {
  return new Option('--dir <path>', "the network's folder").env('BLINDTAB_DIR').default('.');
}

export function jsonOption(): Option {
  return new Option('--json', 'print one JSON value on standard output');
}

/** Parses an option's whole number. */
export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : Number.NaN;
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`It needs a whole number from ${min} to ${max}.`);
  };
}

/** Runs a command's body on the network in `dir`. */
export async function withNetwork<T>(
  dir: string,
  body: (context: Context) => Promise<T>,
): Promise<T> {
  const context = await openContext(dir);
  try {
    return await body(context);
  } finally {
    await closeContext(context);
  }
}
