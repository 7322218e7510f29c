// Runs before each test file.
import { afterAll, vi } from 'vitest';
import { endFile } from './file-scope.ts';

afterAll(async () => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
  await endFile();
});
