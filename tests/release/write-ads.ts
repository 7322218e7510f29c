// The story behind the fixture of the ads. Yesterday's ballot is opened and billed, today's waits in
// the server, and a third person has a view that is still on the device.
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { memoryStorage } from '../../client/index.ts';
import { insist, simulateDevice } from '../../demo/device.ts';
import { issueCredential } from '../../server/accounts/sessions.ts';
import { addUser } from '../../server/accounts/users.ts';
import { billOpenedBatches } from '../../server/billing/bill.ts';
import { importCampaignFile } from '../../server/campaigns/import.ts';
import { backUp } from '../../server/operations/backup.ts';
import { pinsOf } from '../../server/pins.ts';
import { RUN_JOBS_ROUTE, serve } from '../../server/serve.ts';
import { packWork } from '../../server/tally/work.ts';
import { writeBackup } from '../../trustee/backup.ts';
import { keysPath } from '../../trustee/keys.ts';
import { withSession } from '../../trustee/session.ts';
import { storePath } from '../../trustee/store.ts';
import { replicaOf } from '../support/context.ts';
import { tempDir } from '../support/folders.ts';
import { keepOperator, recording, writeJson } from '../support/frozen.ts';
import { deskNetwork } from '../trustees/desk.ts';

export const PASSPHRASE = 'a frozen passphrase';
export const EMAIL = 'ads@ember.example';

const CAMPAIGNS = `advertiser,campaign,ad_id,headline,url,topics,cpm,daily_budget
Ember,Beans,beans,Roasted on Monday,https://ember.example/,food/coffee,20,5000
`;

export function runJobs(url, { keys }) {
  const headers = { authorization: `Bearer ${keys.admin}` };
  return fetch(url + RUN_JOBS_ROUTE, { method: 'POST', headers });
}

export async function writeAds(dir) {
  const settings = { epochs: { days: 5, leadDays: 0, minSlots: 4 } };
  const network = await deskNetwork(settings, 'sqlite');
  const { context, trustees } = network;
  const { now, store } = context;
  const file = join(tempDir(), 'campaigns.csv');
  writeFileSync(file, CAMPAIGNS);
  await importCampaignFile(context, file, { approve: true });
  await network.settle();

  const server = await serve(await replicaOf(context), { jobs: false });
  onTestFinished(server.close);
  const pins = pinsOf(context.config, server.url);
  async function viewer(options) {
    const device = await simulateDevice({ pins, now }, { random: () => 0, ...options });
    await device.tab.setTopic('food/coffee', 'ticked');
    insist(await device.background.fetchNow());
    const card = await device.tab.place();
    expect(card.headline).toBe('Roasted on Monday');
    await device.tab.view(card.placement);
    return device;
  }

  const storage = memoryStorage();
  insist(await (await viewer()).background.sendNow());
  network.setDay(1);
  await runJobs(server.url, context);
  await network.settle();
  await billOpenedBatches(context);

  const wire = [];
  insist(await (await viewer({ fetch: recording(wire) })).background.sendNow());
  const { tab } = await viewer({ storage });
  await tab.updateSettings({ adsPerDay: 7 });
  const records = await storage.read(async ({ keys, get }) =>
    Promise.all((await keys('')).map(async (key) => [key, await get(key)])),
  );

  const { id } = await store
    .selectFrom('advertisers')
    .select('id')
    .where('name', '=', 'Ember')
    .executeTakeFirstOrThrow();
  const user = await addUser(context, 'test', EMAIL, id);
  const { secret: token } = await issueCredential(store, user, 'frozen');

  writeJson(dir, 'wire.json', wire);
  writeJson(dir, 'device.json', records);
  writeJson(dir, 'pins.json', pins);
  writeJson(dir, 'account.json', { password: user.password, token });
  writeFileSync(join(dir, 'settings-export.json'), await tab.exportSettings());
  writeFileSync(join(dir, 'work.parcel'), (await packWork(context, trustees[0], null)).parcel);
  await keepOperator(dir, context);
  await backUp(context, join(dir, 'operator.backup'));
  await withSession(trustees[0].dir, { now }, (session) =>
    writeBackup({ ...session, passphrase: PASSPHRASE }, join(dir, 'trustee.backup')),
  );
  for (const path of [keysPath, storePath]) {
    cpSync(path(trustees[0].dir), path(join(dir, 'trustee')));
  }
}
