// Runs the engine for Firefox's event page.
import { toReply } from '../platform/messages.ts';
import { type Engine, runTask } from './engine.ts';

self.onmessage = async ({ data }: MessageEvent<Parameters<Engine>>): Promise<void> => {
  self.postMessage(await toReply(() => runTask(...data)));
};
