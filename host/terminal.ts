// Printing people's text on a terminal.

/** Control characters in a person's text could redraw the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, ' ');
}

/** Text to the left and numbers to the right, under their keys. */
export function printTable(rows: readonly Record<string, string | number>[]): void {
  const columns = Object.keys(rows[0] ?? {}).map((key) => {
    const cells = rows.map((row) => printable(String(row[key])));
    const isNumeric = cells.every((cell) => /^[-–\d.,%± ]*$/.test(cell));
    const width = cells.reduce((most, { length }) => Math.max(most, length), key.length);
    return [key, ...cells].map((cell) => (isNumeric ? cell.padStart(width) : cell.padEnd(width)));
  });
  for (const line of columns[0]?.keys() ?? []) {
    console.log(
      columns
        .map((cells) => cells[line])
        .join('  ')
        .trimEnd(),
    );
  }
}

/** Prints a line of progress on standard error, and drops those that follow within 3 seconds. */
export function progressPrinter(): (line: string) => void {
  let last = Date.now();
  return (line) => {
    if (Date.now() - last < 3000) return;
    last = Date.now();
    console.error(line);
  };
}
