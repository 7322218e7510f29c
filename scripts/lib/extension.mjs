// Builds the extension into dist/extension. The core and the services must be built first.
import { run, runTool } from './run.mjs';

/** @returns {void} */
export function buildExtension() {
  runTool('vite', ['build', '--config', 'extension/vite.config.ts']);
  run(process.execPath, ['dist/server/packaging/build-demo.js']);
}
