// One cell of a table: its text, and what is wrong with it.
import { printable } from './terminal.ts';

/** A cell that cannot be taken. The message gives the cause, then the fix. */
export class BadCell extends Error {
  constructor(message: string) {
    // A file can have one in every row, and a stack for each would take most of the time.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** A value as a message quotes it. */
export function quote(text: string): string {
  return `"${printable(text.length > 60 ? `${text.slice(0, 57)}…` : text)}"`;
}

/** Data frames write 12 as 12.0 once its column has held a gap. Other text is left as it is. */
export function withoutPointZero(text: string): string {
  return text.replace(/^(-?\d+)\.0$/, '$1');
}
