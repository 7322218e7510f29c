import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { memoryStorage } from '../../client/index.ts';
import { simulateDevice } from '../../demo/device.ts';
import { service } from '../../demo/processes.ts';
import { filePath, ROUTES, SERVICE_ROUTES } from '../../protocol/routes.ts';
import { DAY_MS, dateOf, dayOf } from '../../protocol/time.ts';
import { serve } from '../../server/serve.ts';
import { putFile } from '../../server/store/files.ts';
import { refusalCounts } from '../../server/store/refusals.ts';
import { allBatches, testEpoch } from '../support/ballots.ts';
import { blindtab } from '../support/cli.ts';
import { testContext } from '../support/context.ts';
import { post } from '../support/door.ts';
import { tempDir } from '../support/folders.ts';
import { smallNetwork } from '../support/local-network.ts';
import { startNginx } from '../support/nginx.ts';
import { startPostgres } from '../support/postgres.ts';

const METRICS_TOKEN = 'for-prometheus-only';
const bearer = (token) => ({ headers: { authorization: `Bearer ${token}` } });

async function serving(config) {
  const { context } = await testContext(config);
  const epoch = await testEpoch(context);
  const server = await serve(context, { jobs: false });
  onTestFinished(server.close);
  return { context, epoch, server, get: (path, init) => fetch(server.url + path, init) };
}

it('stays healthy but not ready while the database is away, and logs no address', async () => {
  const database = await startPostgres();
  onTestFinished(database.stop);
  const { context, epoch, server, get } = await serving({
    database: { url: await database.createDatabase() },
    listen: { port: 0, metricsToken: METRICS_TOKEN, trustedProxies: ['loopback'] },
  });
  const logged = vi.spyOn(context.log, 'error').mockImplementation(() => {});
  const upload = await epoch.ballot();
  const cast = () => post(server.url + ROUTES.ballots, upload, { 'X-Forwarded-For': '192.0.2.7' });
  const statuses = () =>
    Promise.all(
      Object.values(SERVICE_ROUTES).map(
        async (path) => (await get(path, bearer(METRICS_TOKEN))).status,
      ),
    );
  expect(await statuses()).toEqual([200, 200, 200]);
  await database.crash();
  expect(await statuses()).toEqual([200, 503, 200]);
  expect((await cast()).code).toBe('internal');
  await database.start();
  expect(await statuses()).toEqual([200, 200, 200]);
  expect((await cast()).code).toBe('ok');

  expect(logged).toHaveBeenCalledOnce();
  expect(JSON.stringify(logged.mock.calls)).not.toContain('192.0.2.7');
  const metrics = await (await get(SERVICE_ROUTES.metrics, bearer(context.keys.admin))).text();
  expect(metrics).toContain('blindtab_ballot_uploads_total{outcome="accepted"} 1');
  expect(metrics).toContain('blindtab_ballots{state="open"} 1');
  expect((await get(SERVICE_ROUTES.metrics)).status).toBe(401);
  expect((await get('/api/v1/jobs/run', { ...bearer(METRICS_TOKEN), method: 'POST' })).status).toBe(
    401,
  );
});

it('works behind the nginx example, over TLS', async () => {
  const listen = { port: 0, trustedProxies: ['loopback'] };
  const { context, epoch, server } = await serving({ listen });
  const { ask } = await startNginx([new URL(server.url).port]);
  const upload = await epoch.ballot();
  expect((await ask(ROUTES.ballots, { body: upload })).status).toBe(200);
  const long = await ask(ROUTES.ballots, { body: Buffer.concat([upload, Buffer.alloc(2 ** 20)]) });
  expect(JSON.parse(long.bytes).code).toBe('bad_length');
  expect((await ask(SERVICE_ROUTES.metrics, bearer(context.keys.admin))).status).toBe(404);

  const path = filePath(await putFile(context.store, Buffer.from('cached')));
  await ask(path);
  await server.close();
  expect(`${(await ask(path)).bytes}`).toBe('cached');
  expect((await ask(SERVICE_ROUTES.health)).status).toBe(502);
});

it('on SIGTERM takes nothing new, finishes the upload in hand, and exits', async () => {
  const { network, epoch, press } = await smallNetwork({ privacy: { closing: 'daily' } });
  await Promise.all([network.trustees[0].stop(), network.server.stop()]);
  const kept = tempDir();
  const server = service(
    'server',
    ['serve', '--dir', network.dir, '--keep-ballots', kept],
    network.env,
  );
  onTestFinished(() => server.stop('SIGKILL'));
  await server.start();

  const upload = await press.ballot();
  const headers = { 'Content-Length': upload.length, Expect: '100-continue' };
  const inHand = request(network.url + ROUTES.ballots, { method: 'POST', headers });
  await once(inHand, 'continue');
  await post(network.url + ROUTES.ballots, 'junk');
  const stopped = server.stop();
  await vi.waitFor(
    () => expect(fetch(network.url + SERVICE_ROUTES.health)).rejects.toThrow(),
    5000,
  );
  const [reply] = await once(inHand.end(upload), 'response');
  await stopped;

  const { store } = network.context;
  expect(reply.resume().statusCode).toBe(200);
  expect(await allBatches(store)).toMatchObject([{ ballots: 1 }]);
  expect(await refusalCounts(store)).toMatchObject([{ reason: 'bad_length', uploads: 1 }]);
  const [file] = readdirSync(join(kept, epoch.id));
  expect(Buffer.from(upload).includes(readFileSync(join(kept, epoch.id, file)))).toBe(true);
});

it('counts each event once for an invited device that quits, loses a reply and comes back', async () => {
  const { network, slots, views } = await smallNetwork({ admission: { mode: 'invitation' } }, 2);
  const cli = async (...args) => (await blindtab([...args, '--dir', network.dir])).stdout.trim();
  const invitation = await cli('invitation', 'create', '--label', 'one tester');
  const [[a, first], [b, second]] = slots;
  const view = (ad) => ({ ad, kind: 'view' });
  const storage = memoryStorage();
  const restart = async (fetch) =>
    await simulateDevice(network, { storage, fetch, creatives: false });

  const quitting = await restart(fetch);
  await quitting.tab.updateSettings({ invitation });
  await quitting.background.enqueue([view(first), view(first), view(second)]);

  network.setTime(network.now() + DAY_MS);
  const unlucky = await restart(async (url, init) => {
    const response = await fetch(url, init);
    if (url.endsWith(ROUTES.ballots)) throw new TypeError('the connection was lost');
    return response;
  });
  expect((await unlucky.background.sendNow()).state).toBe('failed');
  expect(await allBatches(network.context.store)).toMatchObject([{ ballots: 1 }]);
  await unlucky.background.enqueue([view(second)]);

  network.setTime(network.now() + 3 * DAY_MS);
  const { background } = await restart(fetch);
  expect((await background.sendNow()).state).toBe('done');
  expect(await background.queueIsEmpty()).toBe(true);
  await network.settle();
  expect(await views()).toEqual({ [a]: 2, [b]: 2 });
  expect(await cli('invitation', 'list')).toContain('1 of 1 used  one tester');
  await cli('device', 'revoke', await cli('device', 'list', dateOf(dayOf(network.now()) - 3)));
  expect(await cli('device', 'count')).toContain('1 enrolled, 1 revoked');
});
