import { Command } from 'commander';
import { jsonOption, wholeNumber } from '../../../../host/options.ts';
import { printJson } from '../../../../host/process.ts';
import { printTable } from '../../../../host/terminal.ts';
import { readCityFile, writeCityFile } from '../city-file.ts';
import { warnOfWideZones } from './city.ts';
import { scoreColumns, type TrialOptions, trialOn, withTrialOptions } from './trial.ts';

interface Options extends TrialOptions {
  dimensions: number;
  out?: string;
  json?: true;
}

export function embedCommand(): Command {
  return withTrialOptions(new Command('embed'))
    .description('make S1, S2 and S3 follow the roads, by fitting vectors to road distance')
    .argument('<city>', 'a city file')
    .option(
      '--dimensions <k>',
      'more fit better, and fewer drivers share a ciphertext',
      wholeNumber(2, 16),
      8,
    )
    .option('--out <file>', 'where to write the city; by default, over the same file')
    .addOption(jsonOption())
    .action(async (path: string, options: Options) => {
      const { dimensions, out = path, json } = options;
      const old = await readCityFile(path);
      const trial = await trialOn(old, options);
      const city = old.withEmbedding(dimensions);
      const [before, { bfv: after, table }] = [trial.run(old).bfv, trial.run(city)];
      await writeCityFile(out, city);
      warnOfWideZones(city);

      if (json) return printJson({ dimensions, before, after, table });
      console.log(trial.description);
      printTable([
        { mode: 'S1-S3 before', ...scoreColumns(before) },
        { mode: 'S1-S3 now', ...scoreColumns(after) },
        { mode: 'table', ...scoreColumns(table) },
      ]);
      console.log(`\nWrote ${out}.`);
    });
}
