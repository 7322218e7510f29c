import { describe, expect, it } from 'vitest';
import { memoryStorage } from '../../client/index.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { deviceOn, NO_PACE, readyDevice } from './device.ts';
import { MockNetwork } from './mock-network.ts';

function memoryBackup() {
  const backup = {
    json: 'null',
    load: async () => JSON.parse(backup.json),
    save: async (value) => Object.assign(backup, { json: JSON.stringify(value) }),
  };
  return backup;
}

it('keeps none of the writes of a transaction that throws', async () => {
  const storage = memoryStorage();
  const failing = storage.write(async (writer) => {
    writer.put('a', 1);
    throw new Error(`read back ${await writer.get('a')}`);
  });
  await expect(failing).rejects.toThrow('read back 1');
  expect(await storage.read((reader) => reader.keys(''))).toEqual([]);
});

describe('consent', () => {
  it.each([
    ['unanswered', []],
    ['no', ['format', 'preferences']],
  ])('%s: 20 tabs and two days send and store nothing', async (answer, stored) => {
    const { network, tab, background, browsing, look, runFor, keys } = deviceOn(
      await MockNetwork.start(),
    );
    if (answer === 'no') await tab.setConsent('no');
    for (let i = 0; i < 20; i++) expect(await look()).toBeNull();
    await browsing.visited([{ url: 'https://a.example/', title: 'Cats' }]);
    await runFor(2);
    expect([await background.sendNow(), await background.fetchNow()]).toEqual([
      { state: 'off' },
      { state: 'off' },
    ]);
    await expect(background.enqueue([])).rejects.toMatchObject({ code: 'forbidden' });
    expect(network.requests).toEqual([]);
    expect(await keys()).toEqual(stored);
  });

  it('switched off erases the profile and the queue, and can be given again that day', async () => {
    const { network, tab, background, look } = await readyDevice();
    await tab.updateSettings({ adsPerDay: 5 });
    await tab.setTopic('pets', 'ticked');
    await look();
    await tab.setConsent('no');
    expect(await tab.activity()).toMatchObject({
      seen: [],
      waiting: [],
      requests: [],
      network: null,
    });
    expect((await tab.interests()).topics.filter(({ ticked }) => ticked)).toEqual([]);
    expect((await tab.settings()).adsPerDay).toBe(5);

    await tab.setConsent('yes');
    expect((await background.sendNow()).ballot).toMatchObject({ state: 'accepted', lines: [] });
    expect(network.sent(ROUTES.tokens)).toHaveLength(1);
  });

  it('paused shows no ad until the pause ends', async () => {
    const { network, tab } = await readyDevice();
    await tab.updateSettings({ pausedUntil: network.time + DAY_MS });
    expect([await tab.place(), (await tab.status()).ads]).toEqual([null, 'paused']);
    network.time += DAY_MS;
    expect(await tab.place()).not.toBeNull();
  });
});

describe('erasing', () => {
  it.each([ROUTES.directory, ROUTES.ballots])(
    'leaves nothing, with a tab open and a request to %s in flight',
    async (route) => {
      const backup = memoryBackup();
      const { network, tab, background, browsing, keys } = await readyDevice({}, { backup });
      const { placement } = await tab.place();
      await tab.click(placement);
      network.intercept = async ({ path }, answer) => {
        if (path === route) await tab.erase();
        return answer();
      };
      expect(await background.sendNow()).toEqual({ state: 'off' });
      expect(network.requests.at(-1).path).toBe(route);
      expect(await tab.view(placement)).toBe('gone');
      await browsing.forget('all');
      await background.tick();
      expect([await keys(), backup.json, (await tab.status()).consent]).toEqual([
        [],
        'null',
        'unasked',
      ]);
    },
  );

  it('stops a running task even if the person says Yes again at once', async () => {
    const { network, tab, background, keys } = await readyDevice();
    network.intercept = async (_, answer) => {
      await tab.erase();
      await tab.setConsent('yes');
      return answer();
    };
    await background.sendNow();
    expect(await keys()).toEqual(['format', 'preferences']);
  });
});

describe('settings', () => {
  it('travel in a file that holds no consent and no secret', async () => {
    const { network, tab } = await readyDevice();
    await tab.updateSettings({ adsPerDay: 7, invitation: 'secret', learnFromHistory: true });
    await tab.setTopic('pets', 'ticked');
    await tab.hideAd((await tab.place()).placement);
    const json = await tab.exportSettings();
    expect(json).not.toMatch(/secret|consent|session/);

    const other = deviceOn(network).tab;
    await other.importSettings(
      JSON.stringify({ ...JSON.parse(json), consent: 'yes', learnFromHistory: true }),
    );
    expect(await other.settings()).toMatchObject({ adsPerDay: 7, learnFromHistory: false });
    expect(await other.interests()).toEqual(await tab.interests());
    expect((await other.status()).consent).toBe('unasked');
  });

  it('refuse bad values and files, and stay as they were', async () => {
    const { tab } = await readyDevice();
    const json = await tab.exportSettings();
    const refusals = [
      [tab.updateSettings({ adsPerDay: 0 }), 'bad_request'],
      [tab.updateSettings({ country: 'Germany' }), 'bad_request'],
      [tab.setTopic('<b>', 'ticked'), 'bad_request'],
      [tab.excludeSite('not a site', true), 'bad_request'],
      [tab.importSettings('{'), 'bad_request'],
      [tab.importSettings(json.replace('"version": 1', '"version": 2')), 'unknown_version'],
      [tab.importSettings(' '.repeat(2 ** 21)), 'too_large'],
    ];
    await Promise.all(refusals.map(([call, code]) => expect(call).rejects.toMatchObject({ code })));
    expect(await tab.exportSettings()).toBe(json);
  });
});

describe('a damaged store', () => {
  it('recovers from damage to any one record, and keeps the settings', async () => {
    const backup = memoryBackup();
    const whole = await readyDevice({}, { backup, pace: NO_PACE });
    const { network } = whole;
    await whole.tab.updateSettings({ adsPerDay: 7 });
    await whole.tab.click((await whole.look()).placement);
    await whole.background.tick();
    const keys = await whole.keys();
    expect(keys.length).toBeGreaterThan(15);

    for (const damaged of keys) {
      const device = deviceOn(network, { backup, pace: NO_PACE });
      for (const key of keys)
        await device.put(key, key === damaged ? [{ junk: 1 }] : await whole.get(key));
      await device.tab.place();
      Object.assign(network, { spent: new Map(), ballots: [] });
      const { state, fault } = await device.background.sendNow();
      // The server issues an epoch's tokens once, so without them the device waits for the next.
      expect([damaged, fault?.code ?? state]).toEqual([
        damaged,
        damaged === 'tokens' ? 'already_issued' : 'done',
      ]);
      expect([damaged, (await device.tab.place())?.headline]).toEqual([damaged, 'Ad 1']);
      expect((await device.tab.settings()).adsPerDay).toBe(7);
    }
  });

  it('takes its settings from the backup when it is lost altogether', async () => {
    const backup = memoryBackup();
    const { network, tab } = await readyDevice({}, { backup });
    await tab.setTopic('pets', 'blocked');
    const fresh = deviceOn(network, { backup });
    expect(await fresh.tab.exportSettings()).toBe(await tab.exportSettings());
    expect((await fresh.background.sendNow()).state).toBe('done');
  });

  it('keeps the sound settings when there is no backup', async () => {
    const { tab, get, put } = await readyDevice();
    await put('preferences', { ...(await get('preferences')), adsPerDay: 9, ticked: 'junk' });
    expect([(await tab.settings()).adsPerDay, (await tab.status()).ads]).toEqual([9, 'on']);
  });
});

it('leaves a newer store untouched, shows no ad and sends nothing', async () => {
  const { network, tab, background, browsing, keys, get, put } = await readyDevice();
  await tab.updateSettings({ adsPerDay: 7 });
  await put('format', 2);
  const contents = async () => Promise.all((await keys()).map(get));
  const before = [await contents(), network.requests.length];

  expect(await tab.status()).toEqual({ consent: 'yes', ads: 'newer_store' });
  expect([await tab.place(), await background.tick()]).toEqual([null, { nextAt: null }]);
  await browsing.forget('all');
  await expect(tab.updateSettings({ adsPerDay: 1 })).rejects.toMatchObject({
    code: 'unknown_version',
  });
  expect((await tab.settings()).adsPerDay).toBe(7);
  expect([await contents(), network.requests.length]).toEqual(before);
});
