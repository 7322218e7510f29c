import { defineConfig } from '@playwright/test';

// Each project's name is a browser of tests/e2e/support/browser.ts, and every spec runs in both.
export default defineConfig({
  testDir: 'tests/e2e',
  testMatch: '*.spec.ts',
  // The tests of a project share one browser and one network, so each project has one worker.
  projects: ['chromium', 'firefox'].map((name) => ({ name, workers: 1 })),
  workers: 2,
  timeout: 240_000,
  expect: { timeout: 60_000 },
  forbidOnly: true,
  reporter: 'list',
});
