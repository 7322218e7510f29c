import { defineConfig } from '@playwright/test';
import { browserPath } from './scripts/lib/browsers.mjs';

// A test of the extension runs in both browsers, unless little in it depends on the browser and a
// tag names one. BLINDTAB_FULL=1 runs those in both too.
const ELSEWHERE = { chromium: /@firefox/, firefox: /@chromium/ };

export default defineConfig({
  testMatch: '*.spec.ts',
  projects: [
    // The extension, in each browser of tests/e2e/support/browser.ts. A project's tests share one
    // browser and one network, so it has one worker.
    ...Object.entries(ELSEWHERE).map(([name, tag]) => ({
      name,
      testDir: 'tests/e2e',
      workers: 1,
      grepInvert: process.env.BLINDTAB_FULL ? [] : tag,
    })),
    // The modules' pages, on a phone's screen.
    {
      name: 'pages',
      testDir: 'tests/pages',
      use: {
        viewport: { width: 390, height: 844 },
        actionTimeout: 60_000,
        launchOptions: {
          executablePath: browserPath('chromium'),
          args: [
            '--disable-gpu',
            '--disable-quic',
            '--no-proxy-server',
            '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
          ],
        },
      },
    },
  ],
  workers: 2,
  timeout: 240_000,
  expect: { timeout: 60_000 },
  forbidOnly: true,
  reporter: 'list',
});
