import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    setupFiles: ['tests/support/setup.ts'],
    // Loading the server's modules again for each file would cost more than most files' tests.
    isolate: false,
    // Tests make real proofs and start real processes, often on a busy machine.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: 2,
    server: { deps: { external: [/\/dist\//] } },
  },
});
