/** Splits rows so that one statement stays far below either engine's limit on parameters. */
export function* inChunks<T>(rows: readonly T[], size = 500): Generator<T[]> {
  for (let start = 0; start < rows.length; start += size) yield rows.slice(start, start + size);
}
