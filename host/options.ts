// Options that commands of several programs share.
import { InvalidArgumentError, Option } from 'commander';
import type { z } from 'zod';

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

/** Parses an option by a schema whose messages follow "It", such as "needs a name". */
export function parsedBy<T>(schema: z.ZodType<T>): (text: string) => T {
  return (text) => {
    const { data, error } = schema.safeParse(text);
    if (error) throw new InvalidArgumentError(`It ${error.issues[0]?.message}.`);
    return data;
  };
}
