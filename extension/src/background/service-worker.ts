// Chrome's background. A service worker has a thread of its own, so WASM runs right here.
import { runTask } from './engine.ts';
import { startBackground } from './start.ts';

startBackground(runTask);
