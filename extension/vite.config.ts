// Compiles the extension once, for both browsers. server/packaging/ makes packages of the result.
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  root: here('.'),
  base: './',
  logLevel: 'warn',
  build: {
    outDir: here('../dist/extension/compiled'),
    emptyOutDir: true,
    target: ['chrome126', 'firefox140'],
    modulePreload: false,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1000,
    license: { fileName: 'THIRD-PARTY-LICENSES.md' },
    rolldownOptions: {
      input: {
        newtab: here('newtab.html'),
        options: here('options.html'),
        'service-worker': here('src/background/service-worker.ts'),
        'event-page': here('src/background/event-page.ts'),
        worker: here('src/background/worker.ts'),
        // These two run as classic scripts, so they import nothing.
        theme: here('src/ui/theme.ts'),
        tag: here('src/tag.ts'),
      },
      output: { entryFileNames: '[name].js' },
    },
  },
});
