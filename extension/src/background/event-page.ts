// Firefox's background. It shares its thread with every new tab, so WASM runs in a worker.
import { fromReply, type Reply } from '../platform/messages.ts';
import { startBackground } from './start.ts';

let worker: Worker | null = null;

// The scheduler runs one task at a time, so the next message is this task's reply.
startBackground(async (...task) => {
  worker ??= new Worker('/worker.js', { type: 'module' });
  const running = worker;
  const reply = await new Promise<Reply>((resolve) => {
    running.onmessage = ({ data }) => resolve(data);
    running.onerror = ({ message }) => {
      running.terminate();
      worker = null;
      resolve({ error: message ?? 'the worker did not start' });
    };
    running.postMessage(task);
  });
  return fromReply<never>(reply);
});
