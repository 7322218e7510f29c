// Gives each page a service worker, at /PAGE/offline.js, that lists every file the page can need.
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Plugin, Rolldown } from 'vite';

const WORKER = readFileSync(new URL('offline-worker.js', import.meta.url), 'utf8');

export function offlineWorkers(): Plugin {
  return {
    name: 'offline-workers',
    enforce: 'post',
    generateBundle(_options, bundle) {
      for (const entry of Object.values(bundle)) {
        if (entry.type !== 'chunk' || !entry.facadeModuleId?.endsWith('index.html')) continue;
        const page = basename(dirname(entry.facadeModuleId));
        const files = [`${page}/`, ...filesOf(bundle, entry.fileName)].map((file) => `/${file}`);
        // A browser updates a worker only if its bytes change, and the page's name has no hash.
        const html = bundle[`${page}/index.html`];
        if (html?.type !== 'asset') return this.error(`the build has no ${page}/index.html`);
        const build = hash('sha256', `${files} ${hash('sha256', html.source)}`);
        const source = `self.FILES = ${JSON.stringify(files)};\nself.BUILD = '${build}';\n${WORKER}`;
        this.emitFile({ type: 'asset', fileName: `${page}/offline.js`, source });
      }
    },
  };
}

function filesOf(bundle: Rolldown.OutputBundle, entry: string): Set<string> {
  const found = new Set([entry]);
  for (const name of found) {
    const chunk = bundle[name];
    if (chunk?.type !== 'chunk') continue;
    const { importedCss = [], importedAssets = [] } = chunk.viteMetadata ?? {};
    const used = [...chunk.imports, ...chunk.dynamicImports, ...importedCss, ...importedAssets];
    for (const file of used) if (file in bundle) found.add(file);
  }
  return found;
}
