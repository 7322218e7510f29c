// A server whose totals the test writes itself, and callers of its console API.
import { randomBytes } from 'node:crypto';
import { onTestFinished } from 'vitest';
import { toBase64, toUtf8 } from '../../protocol/bytes.ts';
import { requestFor } from '../../protocol/console/operations.ts';
import { DAY_MS, dayOf } from '../../protocol/time.ts';
import { issueCredential } from '../../server/accounts/sessions.ts';
import { addAdvertiser, addUser } from '../../server/accounts/users.ts';
import { billOpenedBatches } from '../../server/billing/bill.ts';
import { paceCampaigns } from '../../server/billing/pace.ts';
import { serve } from '../../server/serve.ts';
import { testContext } from './context.ts';
import { insertBatch, insertEpoch } from './totals.ts';

/** Calls the API by the names of its operations. A refusal throws, with its status and code. */
export function apiClient(url, headers = {}) {
  const send = (name, input = {}) => {
    const { url: path, ...init } = requestFor(name, input);
    return fetch(url + path, {
      ...init,
      headers: { 'content-type': 'application/json', ...headers },
    });
  };
  async function call(name, input = {}) {
    const response = await send(name, input);
    const isJson = response.headers.get('content-type')?.includes('json');
    const body = isJson
      ? await response.json()
      : Buffer.from(await response.arrayBuffer()).toString();
    if (!response.ok) throw Object.assign(new Error(body.detail), body);
    return body;
  }
  const upload = (text, rest = {}) =>
    call('importFile', { file: { name: 'ads.csv', data: toBase64(toUtf8(text)) }, ...rest });
  return { send, call, upload };
}

export async function consoleServer(config = {}, engine = undefined) {
  const { context, clock } = await testContext(
    { privacy: { profile: 'exact' }, ...config },
    engine,
  );
  const server = await serve(context, { jobs: false });
  onTestFinished(() => server.close());
  const manifest = await insertEpoch(context);
  const operator = apiClient(server.url, { authorization: `Bearer ${context.keys.admin}` });

  return {
    context,
    clock,
    url: server.url,
    operator,
    today: () => dayOf(clock.time),
    /** A new advertiser, with a person and a client that holds their API token. */
    async advertiser(name) {
      const { id } = await addAdvertiser(context, 'test', name);
      const user = await addUser(
        context,
        'test',
        `${randomBytes(4).toString('hex')}@shop.example`,
        id,
      );
      const { secret, id: token } = await issueCredential(context.store, user, 'tests');
      return { id, user, token, ...apiClient(server.url, { authorization: `Bearer ${secret}` }) };
    },
    /** Approves what waits, and returns every ad's id by its `ad_id`. */
    async approveAll() {
      const { items } = await operator.call('listAds', { limit: 1000 });
      const ads = items
        .filter(({ review }) => review === 'pending')
        .map(({ id, stamp }) => ({ id, stamp }));
      if (ads.length > 0) await operator.call('reviewAds', { ads, verdict: 'approved' });
      return Object.fromEntries(items.map(({ id, cells }) => [cells.ad_id, id]));
    },
    /** Adds a batch of today with these counts by ad id, and bills it. */
    async open(counts, batch = {}) {
      const id = await insertBatch(
        context.store,
        { manifest, last_day: dayOf(clock.time), ...batch },
        counts,
      );
      await billOpenedBatches(context);
      return id;
    },
    async nextDay() {
      clock.time += DAY_MS;
      await paceCampaigns(context);
    },
  };
}
