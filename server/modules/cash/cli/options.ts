// What the cash commands share: amounts and ids as arguments, and people's files.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { Hash } from '../../../../protocol/bytes.ts';
import { MAX_AMOUNT, parseAmount } from '../../../../protocol/cash/amounts.ts';
import { jsonOption } from '../../../cli/options.ts';

/** Parses an amount such as 12.50 into cents. */
export function amountUpTo(max: number = MAX_AMOUNT): (text: string) => number {
  return (text) => {
    try {
      return parseAmount(text, max);
    } catch (error) {
      const { message } = error as Error;
      throw new InvalidArgumentError(`${message.charAt(0).toUpperCase()}${message.slice(1)}.`);
    }
  };
}

export function parseId(text: string): string {
  const id = Hash.safeParse(text.trim().toLowerCase()).data;
  if (id) return id;
  throw new InvalidArgumentError('It needs 64 hex digits.');
}

export function bankOption(): Option {
  return new Option('--bank <id>', "refuse any other bank's keys").argParser(parseId);
}

export function outOption(what: string): Option {
  return new Option('--out <file>', `write ${what} here`);
}

export interface AppOptions {
  json?: boolean;
  out?: string;
}

/** A command that works on a wallet's or a till's folder. */
export function appCommand(
  parent: Command,
  app: 'wallet' | 'till',
  usage: string,
  description: string,
): Command {
  const folder = new Option(`--${app} <path>`, `the ${app}'s folder`).default(app);
  return parent.command(usage).description(description).addOption(folder).addOption(jsonOption());
}
