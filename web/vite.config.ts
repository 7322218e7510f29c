// Each folder of src/ with an index.html is a page, served at /FOLDER/.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import { offlineWorkers } from './offline-workers.ts';

const root = fileURLToPath(new URL('src', import.meta.url));
const pages = readdirSync(root).map((folder) => join(root, folder, 'index.html'));

export default defineConfig({
  root,
  plugins: [offlineWorkers()],
  logLevel: 'warn',
  build: {
    outDir: '../../dist/web',
    emptyOutDir: true,
    assetsInlineLimit: 0,
    license: { fileName: 'assets/THIRD-PARTY-LICENSES.md' },
    // The first releases with light-dark(), which must stay as it is for the theme switch to work.
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    rolldownOptions: { input: pages.filter((page) => existsSync(page)) },
  },
});
