import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { ad, ONE_GROUP, refusal, standIn, talkTo } from './stand-in.ts';

const main = fileURLToPath(new URL('../../dist/pir-server/main.js', import.meta.url));

function start(...args) {
  const child = spawn(process.execPath, [main, ...args]);
  onTestFinished(() => child.kill('SIGKILL'));
  return { child, exit: once(child, 'exit').then(([code]) => code), errors: text(child.stderr) };
}

test('the process listens on loopback before anything is published, serves, and stops cleanly', async () => {
  const server = await standIn();
  const { child, exit, errors } = start('--server', server.url, '--port', '0');
  const [, url] = String(await once(child.stdout, 'data')).match(/^Listening on (.*)\n$/);
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);

  const pir = talkTo(url);
  expect((await pir.get('/healthz')).status).toBe(200);
  expect(await refusal(pir.get('/readyz'))).toMatchObject({ status: 503, code: 'not_ready' });
  const tea = ad(3, 4, 'tea');
  expect(await pir.fetchTexts(await server.publish(ONE_GROUP, [tea]), tea)).toEqual(['tea']);
  expect((await pir.get('/readyz')).status).toBe(200);
  expect(await pir.metric('requests_total{outcome="answered"}')).toBe(1);
  expect(await pir.metric('pass_requests_sum')).toBe(1);

  child.kill('SIGTERM');
  expect([await exit, await errors]).toEqual([0, '']);
});

test.each([
  [['--part', '3/2'], 'names a part past the last'],
  [['--queue', '0'], 'from 1 to 4096'],
  [['--server', 'nowhere'], 'needs an http or https address'],
])('%j is wrong usage', async (args, message) => {
  const { exit, errors } = start('--server', (await standIn()).url, '--port', '0', ...args);
  expect(await errors).toContain(message);
  expect(await exit).toBe(2);
});
