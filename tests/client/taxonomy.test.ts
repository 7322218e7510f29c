import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parseJson } from '../../protocol/parse.ts';
import { Taxonomy } from '../../protocol/taxonomy.ts';
import { getFile } from '../../server/store/files.ts';
import { currentTaxonomy } from '../../server/store/taxonomy.ts';
import { importTaxonomy } from '../../server/taxonomy/import.ts';
import { knownTopics } from '../../server/taxonomy/topics.ts';
import { testContext } from '../support/context.ts';
import { tempDir } from '../support/folders.ts';
import { sharedData } from '../support/shared-data.ts';

function tables(...texts) {
  const dir = tempDir();
  return texts.map((text, index) => {
    writeFileSync(join(dir, `${index}.csv`), text);
    return join(dir, `${index}.csv`);
  });
}

const TOPICS = `id,path,keywords,sensitive
7,/Pets/Newts & Frogs,Newt; Frog spawn; frog disease,
8,/Pets/Remedies,,yes
9,/Pets/Remedies/Drops,,
`;
const HOSTS = `host,topic,sensitive
WWW.Ponds.example,7,
bücher.example,arts/books,
drops.example,9,
both.example,7,
both.example,,adult
`;

it('publishes topics and hosts, without the sensitive ones', async () => {
  const { store } = (await testContext()).context;
  const result = await importTaxonomy(store, tables(HOSTS, TOPICS));
  expect(result.sensitiveTopics).toEqual(['pets/remedies', 'pets/remedies/drops']);
  expect(parseJson(Taxonomy, await getFile(store, await currentTaxonomy(store)), 'it')).toEqual({
    version: 1,
    topics: [
      {
        id: '7',
        path: 'pets/newts-frogs',
        name: 'Newts & Frogs',
        keywords: ['newt', 'frog spawn'],
      },
    ],
    hosts: { 'pets/newts-frogs': ['ponds.example'], 'arts/books': ['xn--bcher-kva.example'] },
    sensitive: ['both.example', 'drops.example'],
  });
  expect((await importTaxonomy(store, tables('path\npets/fish'))).removedTopics).toEqual([
    'pets/newts-frogs',
  ]);
});

it('reads whole numbers that a data frame wrote with a point', async () => {
  const { store } = (await testContext()).context;
  const hosts = 'host,topic_id,sensitive\nponds.example,7.0,0.0\nclinic.example,,1.0';
  await importTaxonomy(store, tables('id,path\n7,pets/newts', hosts));
  expect(
    parseJson(Taxonomy, await getFile(store, await currentTaxonomy(store)), 'it'),
  ).toMatchObject({
    hosts: { 'pets/newts': ['ponds.example'] },
    sensitive: ['clinic.example'],
  });
});

it.each([
  ['path\npets/a\n/Pets/A', /0\.csv row 3: the topic pets\/a is listed twice/],
  ['id,path\n1,pets/a\n1,pets/b', /row 3: the id 1/],
  ['path\nmoon/rocks', /row 2: add a row for moon/],
  ['id,path\n1,', /row 2: path/],
  ['host,topic\nhttps://a.example/x,pets', /row 2: host/],
  ['host,topic\na.example,42', /row 2: no topic has the id or path "42"/],
  ['colour\nred', /no header/],
])('refuses %j and keeps the import before', async (text, message) => {
  const { store } = (await testContext()).context;
  const { file } = await importTaxonomy(store, tables(TOPICS));
  await expect(importTaxonomy(store, tables(text))).rejects.toThrow(message);
  expect(await currentTaxonomy(store)).toBe(file);
});

it('takes the Topics API taxonomy and two public host lists', async ({ skip }) => {
  const files = ['topics-v2.tsv', 'hosts.tsv', 'hosts-ut1.tsv.gz'].map((name) =>
    sharedData(`ads/${name}`, skip),
  );
  const { store } = (await testContext()).context;
  const { topics, hosts, sensitiveHosts } = await importTaxonomy(store, files);
  expect([topics > 440, hosts > 30_000, sensitiveHosts > 30_000]).toEqual([true, true, true]);
  const ids = (await knownTopics(store)).map(({ id }) => Number(id));
  expect(ids.filter((id) => [160, 247, 259, 384, 392, 449, 539, 553].includes(id))).toEqual([392]);
});
