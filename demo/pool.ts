/** Runs `work` on every item, `width` at a time. After a failure it starts no more, and throws it. */
export async function forEachInPool<T>(
  items: Iterable<T>,
  width: number,
  work: (item: T) => Promise<void>,
): Promise<void> {
  // The workers share one generator, and a loop that throws closes it for all of them.
  const queue = (function* () {
    yield* items;
  })();
  const workers = Array.from({ length: width }, async () => {
    for (const item of queue) await work(item);
  });
  await Promise.allSettled(workers);
  await Promise.all(workers);
}
