// No file makes a reader fail: it reads it, or refuses it with a code of its own.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import * as core from '#core/node.js';
import { simulateDevice } from '../../demo/device.ts';
import { readLog } from '../../demo/replay/log.ts';
import { readTable } from '../../host/table.ts';
import { decodeCreative, encodeCreative } from '../../protocol/creative.ts';
import { asRefusal } from '../../protocol/errors.ts';
import { parcelFiles, parcelHead } from '../../protocol/trustee-parcel.ts';
import { checkCampaignFile, refuseIfAny } from '../../server/campaigns/import.ts';
import { readConfig } from '../../server/config.ts';
import { readKeys } from '../../server/keys.ts';
import { restore } from '../../server/operations/backup.ts';
import { readTaxonomy } from '../../server/taxonomy/read.ts';
import { readKeys as readTrusteeKeys } from '../../trustee/keys.ts';
import { testContext } from '../support/context.ts';
import { tempDir } from '../support/folders.ts';
import { readJson, thaw } from '../support/frozen.ts';
import { workbook } from '../support/workbook.ts';
import { damageBytes, damageMessage, dice, SCALE } from './mutate.ts';

/** Puts `good`, then damaged copies of it, at `path`, and has `read` read each. */
async function expectNoFault(path, good, read, { rounds = 60, damage = damageMessage } = {}) {
  const attempt = async (bytes) => {
    writeFileSync(path, bytes, { mode: 0o600 });
    await read(path, bytes);
  };
  await attempt(good);
  const [roll, faults] = [dice(expect.getState().currentTestName), []];
  let refusals = 0;
  for (let round = 0; round < rounds * SCALE; round++) {
    await attempt(damage(good, roll)).catch((error) => {
      if (asRefusal(error) && error.code !== 'internal') refusals++;
      else faults.push(`round ${round}: ${error.stack.split('\n').slice(0, 4).join('\n')}`);
    });
  }
  expect(faults).toEqual([]);
  expect(refusals).toBeGreaterThan(0);
}

const scratch = (name) => join(tempDir(), name);

async function campaignReader() {
  const { context } = await testContext();
  // A sample may have faults of its own, which are not what is counted here.
  let known = null;
  return async (path) => {
    const { errors } = await checkCampaignFile(context, path);
    known ??= errors.length;
    refuseIfAny(path, errors.slice(known));
  };
}

test.each(['ours.csv', 'google.tsv', 'microsoft.csv', 'ethicalads.csv'])(
  'a campaign file like %s',
  async (name) => {
    const good = readFileSync(new URL(`../campaigns/files/${name}`, import.meta.url));
    await expectNoFault(scratch(name), good, await campaignReader());
  },
);

test('a workbook, and the XML inside it', async () => {
  const rows = [
    ['campaign', 'headline', 'url', 'start', 'cpm', 'budget'],
    ['C', 'H', 'https://shop.example/', new Date('2030-01-05'), 2.5, 100],
  ];
  function damage(good, roll) {
    if (roll.below(3) === 0) return damageBytes(good, roll);
    const parts = unzipSync(good);
    const name = roll.pick(Object.keys(parts));
    return zipSync({ ...parts, [name]: damageBytes(parts[name], roll) });
  }
  const [good, read] = [workbook({ Ads: rows }), await campaignReader()];
  await expectNoFault(scratch('ads.xlsx'), good, read, { rounds: 150, damage });
});

test('a taxonomy', () => {
  const good = Buffer.from('ID\tPath\n1\t/Food\n2\t/Food/Coffee\n3\t/Travel\n');
  const isColumn = (key) => ['id', 'path'].includes(key);
  const options = { name: 'topics.tsv', isColumn, expected: 'id', maxBytes: 2 ** 20, maxRows: 100 };
  const read = (_path, bytes) => readTaxonomy([{ ...readTable(bytes, options), name: 'topics' }]);
  return expectNoFault(scratch('topics.tsv'), good, read);
});

test('a log of events', () => {
  const good =
    'time,device,ad,event\n2030-01-01T09:00:00+01:00,a,lamp,view\n1893490200,b,lamp,click';
  return expectNoFault(scratch('log.csv'), Buffer.from(good), readLog);
});

test('a creative', () => {
  const text = { headline: 'H', description: 'D', advertiser: 'A', url: 'https://shop.example/' };
  const good = encodeCreative({ ...text, image: new Uint8Array(9) });
  return expectNoFault(scratch('creative'), good, (_path, bytes) => decodeCreative(bytes));
});

test.each([
  ['operator/blindtab.json', (dir) => readConfig(join(dir, 'operator'))],
  ['operator/keys.json', (dir) => readKeys(join(dir, 'operator'))],
  ['trustee/trustee-keys.json', (dir) => readTrusteeKeys(join(dir, 'trustee'))],
  ['work.parcel', (_dir, bytes) => [parcelHead(bytes), parcelFiles(core, bytes)]],
  [
    'settings-export.json',
    async (dir, bytes) => {
      const { tab } = await simulateDevice({ pins: readJson(dir, 'pins.json'), now: Date.now });
      await tab.importSettings(bytes.toString());
    },
  ],
])('%s', (name, read) => {
  const dir = thaw('ads-0.1');
  const path = join(dir, name);
  return expectNoFault(path, readFileSync(path), (_path, bytes) => read(dir, bytes));
});

test('a backup, and the lines inside it', () => {
  const dir = thaw('ads-0.1');
  const [path, restored] = [join(dir, 'operator.backup'), join(dir, 'restored')];
  function damage(good, roll) {
    if (roll.below(5) === 0) return damageBytes(good, roll);
    const lines = gunzipSync(good).toString().split('\n');
    const at = roll.below(lines.length);
    return gzipSync(lines.with(at, damageMessage(lines[at], roll).toString()).join('\n'));
  }
  const read = () =>
    restore(path, restored).finally(() => rmSync(restored, { recursive: true, force: true }));
  return expectNoFault(path, readFileSync(path), read, { rounds: 20, damage });
});
