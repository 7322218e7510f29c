import { request } from 'node:http';
import sharp from 'sharp';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { IMPORT_LIMITS } from '../../protocol/campaign-file.ts';
import { OPERATIONS, routeOf } from '../../protocol/console/operations.ts';
import { HOUR_MS } from '../../protocol/time.ts';
import { ATTEMPTS, SESSION_MS } from '../../server/accounts/sessions.ts';
import { apiClient, consoleServer } from '../support/console.ts';

const NAMES = Object.keys(OPERATIONS);
const file = (word) =>
  `campaign,ad_id,headline,url,budget,cpm,image\nShared name,same-id,${word} headline,https://shop.example/,500,7,a.png`;

async function signIn(url, { email, password }) {
  const response = await apiClient(url).send('signIn', { email, password });
  const cookie = response.headers.get('set-cookie') ?? '';
  return { status: response.status, cookie, headers: { cookie: cookie.split(';')[0] } };
}

function moveRealTime(ms) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ms });
  onTestFinished(() => vi.useRealTimers());
}

it("no route lets one advertiser read or change another's data", async () => {
  const { context, url, operator, advertiser, approveAll, open } = await consoleServer({
    campaigns: { minCell: 0 },
  });
  const [victim, rival] = [await advertiser('Secret'), await advertiser('Rival')];
  const png = await sharp({ create: { width: 8, height: 8, channels: 3, background: 'red' } })
    .png()
    .toBuffer();
  const images = [{ name: 'a.png', data: png.toString('base64') }];
  const [ad] = (await victim.upload(file('Secret'), { images })).ads;
  await approveAll();
  const batch = await open({ [ad.id]: 43_210 });
  const [invoice] = await operator.call('issueInvoices');
  await open({ [ad.id]: 1000 });

  const ids = [victim.id, victim.user.id, victim.token, ad.id, ad.campaign, invoice.id];
  const theirs = async () =>
    JSON.stringify([
      ...(await Promise.all(
        ['listCampaigns', 'listAds', 'listInvoices', 'listTokens', 'listAudit'].map((name) =>
          victim.call(name),
        ),
      )),
      await context.store
        .selectFrom('users')
        .selectAll()
        .where('id', '=', victim.user.id)
        .execute(),
    ]);
  const before = await theirs();
  const secrets = /Secret|43210|44210|302\.?47/;
  expect(before).toMatch(secrets);

  // The least valid input of each route, to which the other's ids are then added.
  const cells = {
    campaign: 'Shared name',
    ad_id: 'same-id',
    headline: 'Taken',
    url: 'https://rival.example/',
    budget: '1',
    cpm: '1',
  };
  const inputs = {
    signIn: { email: victim.user.email, password: rival.user.password },
    changePassword: { current: 'not the password', password: 'a long new password' },
    createToken: { name: 'mine' },
    editCampaign: { status: 'ended' },
    createAd: { cells },
    editAd: { cells },
    importFile: {
      file: {
        name: 'ads.csv',
        data: btoa(
          file('Taken').replace(',image', ',image,advertiser').replace('a.png', 'a.png,sECRET'),
        ),
      },
      images,
    },
    reviewAds: { ads: [{ id: ad.id, stamp: '' }], verdict: 'rejected' },
    createAdvertiser: { name: 'New' },
    createUser: { email: 'new@shop.example', advertiser: victim.id },
  };
  const session = apiClient(url, (await signIn(url, rival.user)).headers);
  for (const name of [...NAMES.filter((one) => one !== 'signOut'), 'signOut']) {
    const { input, access } = OPERATIONS[name];
    const aimed = ['id', 'advertiser', 'campaign']
      .filter((field) => field in input.shape)
      .flatMap((field) =>
        ids.map((id) => ({ ...('id' in input.shape && { id: batch }), [field]: id })),
      );
    const plain = name === 'exportBundle' ? [{ id: batch }] : 'id' in input.shape ? [] : [{}];
    for (const client of [rival, session]) {
      for (const fields of [...aimed, ...plain]) {
        const response = await client.send(name, { ...inputs[name], ...fields });
        const text = await response.text();
        expect(text, name).not.toMatch(secrets);
        if (response.ok)
          expect(
            ids.filter((id) => text.includes(id)),
            name,
          ).toEqual([]);
        // A 400 would mean that this test never reached the route's own check.
        const allowed =
          access === 'operator'
            ? [403]
            : aimed.includes(fields)
              ? [404]
              : [200, 204, 401, 403, 404];
        expect(allowed, `${name} ${text}`).toContain(response.status);
      }
    }
  }
  expect(await theirs()).toBe(before);
});

it('every route but sign-in needs a credential, and none takes a request from another site', async () => {
  const { url, advertiser } = await consoleServer();
  const { headers } = await signIn(url, (await advertiser('Shop')).user);
  const strangers = [
    { 'sec-fetch-site': 'cross-site' },
    { 'sec-fetch-site': 'same-site' },
    { origin: 'https://other.example' },
    { origin: 'null' },
  ];
  for (const name of NAMES) {
    const status = async (sent) =>
      (await apiClient(url, sent).send(name, { id: '0'.repeat(16) })).status;
    for (const stranger of strangers)
      expect(await status({ ...headers, ...stranger }), name).toBe(403);
    if (name !== 'signIn')
      expect([await status({}), await status({ authorization: 'Bearer wrong' })], name).toEqual([
        401, 401,
      ]);
  }
  const asForm = apiClient(url, { ...headers, 'content-type': 'text/plain' });
  await expect(asForm.call('createToken', { name: 'x' })).rejects.toMatchObject({ status: 400 });
  expect(await apiClient(url, { ...headers, origin: url }).call('listTokens')).toHaveLength(1);
});

describe('sign-in', () => {
  it('stores no password or token, and keeps its cookie from scripts, other sites and devices', async () => {
    const { context, url, advertiser } = await consoleServer();
    const { user } = await advertiser('Shop');
    const { cookie, headers } = await signIn(url, {
      ...user,
      email: ` ${user.email.toUpperCase()}`,
    });
    expect(cookie).toMatch(/Path=\/api\/v1;.*HttpOnly; SameSite=Strict/);
    const { token } = await apiClient(url, headers).call('createToken', { name: 'script' });
    const rows = await Promise.all(
      ['users', 'credentials', 'audit', 'sign_in_attempts'].map((table) =>
        context.store.selectFrom(table).selectAll().execute(),
      ),
    );
    for (const secret of [user.password, token, headers.cookie.split('=')[1]])
      expect(JSON.stringify(rows)).not.toContain(secret);
    expect(rows[0][0].password).toMatch(/^scrypt-1\$[0-9a-f]{32}\$[0-9a-f]{64}$/);
  });

  it('tries only a few of many guesses sent at once, and recovers after its window', async () => {
    const { url, advertiser } = await consoleServer();
    const { user } = await advertiser('Shop');
    const guesses = await Promise.all(
      Array.from({ length: 20 }, (_, at) => signIn(url, { ...user, password: `guess ${at}` })),
    );
    expect(guesses.filter(({ status }) => status === 401)).toHaveLength(
      ATTEMPTS.accountFromNetwork,
    );
    expect((await signIn(url, user)).status).toBe(429);
    moveRealTime(HOUR_MS);
    expect((await signIn(url, user)).status).toBe(200);
  });

  it('ends at sign-out, at a change of password, and after its time', async () => {
    const { url, operator, advertiser } = await consoleServer();
    const shop = await advertiser('Shop');
    const session = async () => apiClient(url, (await signIn(url, shop.user)).headers);
    const [first, second, third] = [await session(), await session(), await session()];
    const alive = () =>
      Promise.all(
        [first, second, third, shop].map(async ({ send }) => (await send('getSession')).ok),
      );
    await first.call('signOut');
    expect(await alive()).toEqual([false, true, true, true]);

    const change = { current: shop.user.password, password: 'a long new password' };
    await expect(shop.call('changePassword', change)).rejects.toMatchObject({ status: 403 });
    await second.call('changePassword', change);
    expect(await alive()).toEqual([false, true, false, true]);
    moveRealTime(SESSION_MS);
    expect(await alive()).toEqual([false, false, false, true]);
    await operator.call('resetPassword', { id: shop.user.id });
    expect(await alive()).toEqual([false, false, false, false]);
  });
});

it('an advertiser can neither run ads free nor approve their own', async () => {
  const { advertiser } = await consoleServer();
  const shop = await advertiser('Shop');
  await expect(shop.upload('campaign,headline,url\nC,H,https://shop.example/')).rejects.toThrow(
    /no price/,
  );
  const cells = {
    campaign: 'C',
    headline: 'H',
    url: 'https://shop.example/',
    budget: '5',
    cpm: '1',
  };
  await expect(
    shop.call('createAd', { cells: { ...cells, url: 'javascript:alert(1)' } }),
  ).rejects.toMatchObject({ status: 422 });
  expect(await shop.call('createAd', { cells, dryRun: true })).toMatchObject({
    saved: false,
    added: 1,
  });
  const [{ id }] = (await shop.call('createAd', { cells })).ads;
  await expect(
    shop.call('editAd', { id, cells: { cpm: '[]', budget: '[]' } }),
  ).rejects.toMatchObject({ status: 422 });
  expect((await shop.call('listAds')).items).toMatchObject([
    { id, review: 'pending', cells: { advertiser: 'Shop', cpm: '1.00' } },
  ]);
});

it('refuses an upload past the limit before its body is sent', async () => {
  const { context, url } = await consoleServer();
  const headers = {
    authorization: `Bearer ${context.keys.admin}`,
    'content-length': IMPORT_LIMITS.requestBytes + 1,
  };
  const upload = request(`${url}/api/v1/imports`, { method: 'POST', headers }).on(
    'error',
    () => {},
  );
  upload.flushHeaders();
  const { statusCode } = await new Promise((resolve) => upload.on('response', resolve));
  upload.destroy();
  expect(statusCode).toBe(413);
});

it('describes every route in OpenAPI, with schemas that real replies meet', async () => {
  const { url, operator } = await consoleServer();
  const { paths } = await (await fetch(`${url}/api/v1/openapi.json`)).json();
  for (const name of NAMES) {
    const { method, path } = routeOf(OPERATIONS[name]);
    const { operationId, parameters } = paths[path][method.toLowerCase()];
    expect([operationId, parameters.some((one) => one.in === 'path' && one.required)]).toEqual([
      name,
      path.includes('{id}'),
    ]);
  }
  await operator.upload('campaign,headline,url\nC,H,https://shop.example/');
  for (const name of ['listCampaigns', 'listAds', 'getReport', 'getNetwork']) {
    const { schema } =
      paths[routeOf(OPERATIONS[name]).path].get.responses[200].content['application/json'];
    expect(z.fromJSONSchema(schema).safeParse(await operator.call(name)).error).toBeUndefined();
    expect(z.fromJSONSchema(schema).safeParse({}).success).toBe(false);
  }
});
