import { Command } from 'commander';
import { printJson } from '../../host/process.ts';
import { importTaxonomy, type TaxonomyImport } from '../taxonomy/import.ts';
import { knownTopics } from '../taxonomy/topics.ts';
import { dirOption, jsonOption, withNetwork } from './options.ts';

interface Options {
  dir: string;
  json?: boolean;
}

export function taxonomyCommand(): Command {
  const command = new Command('taxonomy').description('the topics that campaigns can target');

  command
    .command('import <files...>')
    .description('give devices your own topics and hosts, in place of any imported before')
    .addOption(dirOption())
    .addOption(jsonOption())
    .action((files: string[], { dir, json }: Options) =>
      withNetwork(dir, async ({ store }) => {
        const result = await importTaxonomy(store, files);
        if (json) printJson(result);
        else console.log(describe(result));
      }),
    );

  command
    .command('list')
    .description('print every topic, built in or imported')
    .addOption(dirOption())
    .addOption(jsonOption())
    .action(({ dir, json }: Options) =>
      withNetwork(dir, async ({ store }) => {
        const topics = await knownTopics(store);
        if (json) printJson(topics);
        else for (const { path, name, id = '' } of topics) console.log(`${path}\t${name}\t${id}`);
      }),
    );

  return command;
}

function describe(result: TaxonomyImport): string {
  const { topics, hosts, sensitiveHosts, bytes, sensitiveTopics, removedTopics } = result;
  const section = (title: string, paths: string[]): string[] =>
    paths.length > 0 ? [title, ...paths.map((path) => `  ${path}`)] : [];
  return [
    `Imported ${topics} topics, ${hosts} hosts and ${sensitiveHosts} sensitive hosts (${bytes} bytes).`,
    'Devices get them with the next catalog.',
    ...section('Left out as sensitive:', sensitiveTopics),
    ...section('No longer known, so ads that target only these will not show:', removedTopics),
  ].join('\n');
}
