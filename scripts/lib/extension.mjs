// Builds the extension into dist/extension. The core and the services must be built first.
import { buildHostTable } from './hosts.mjs';
import { run, runTool } from './run.mjs';

/** @returns {void} */
export function buildExtension() {
  buildHostTable();
  runTool('vite', ['build', '--config', 'extension/vite.config.ts']);
  run(process.execPath, ['dist/server/packaging/build-demo.js']);
}
