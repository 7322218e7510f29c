// Bundles the Node programs into dist/. Loading hundreds of small modules took most of each start.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig } from 'vite';
import { root } from './lib/run.mjs';

const PROGRAMS = [
  'server/cli/main',
  'server/packaging/build-demo',
  'pir-server/main',
  'trustee/main',
];

const dist = join(root, 'dist');

export default defineConfig({
  root,
  logLevel: 'warn',
  publicDir: false,
  // Every other package stays in node_modules, where an operator can update it.
  ssr: { noExternal: ['kysely', 'zod'] },
  plugins: [
    {
      name: 'drop-old-chunks',
      renderStart: () => rmSync(join(dist, 'chunks'), { recursive: true, force: true }),
    },
  ],
  build: {
    ssr: true,
    outDir: dist,
    emptyOutDir: false,
    target: 'node20',
    license: { fileName: 'chunks/THIRD-PARTY-LICENSES.md' },
    rolldownOptions: {
      input: Object.fromEntries(PROGRAMS.map((path) => [path, join(root, `${path}.ts`)])),
      external: /^#core\//,
      output: { entryFileNames: '[name].js', chunkFileNames: 'chunks/[name]-[hash].js' },
    },
  },
});
