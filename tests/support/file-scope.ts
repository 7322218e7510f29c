// Test files share a process and its modules, so a module's own `afterAll` would run only once.
const undo = [];

/** Gives what `start` makes: once in each test file that asks, and stopped at that file's end. */
export function forFile(start) {
  let started = null;
  return () => {
    started ??= start();
    undo.push(async () => {
      const stopping = started;
      started = null;
      await (await stopping)?.stop();
    });
    return started;
  };
}

export async function endFile() {
  for (const step of undo.splice(0).reverse()) await step();
}
