import { Command } from 'commander';
import { type City, type Quality, requestBytes } from '#core/ride.js';
import { jsonOption } from '../../../../host/options.ts';
import { printJson } from '../../../../host/process.ts';
import { printTable } from '../../../../host/terminal.ts';
import { asRefusal } from '../../../../protocol/errors.ts';
import { writeCityFile } from '../city-file.ts';
import { importCity, type SourceOptions, withSourceOptions } from './map-source.ts';
import { scoreColumns, type Trial, type TrialOptions, trialOn, withTrialOptions } from './trial.ts';

const USUAL_CELLS = [150, 250, 500];

interface Trade extends Quality {
  cellMetres: number;
  cells: number;
  /** Cells that hide a driver among no other junction. */
  loneCells: number;
  /** What a driver downloads for one request in `table` mode, before zones are drawn. */
  tableBytes: number;
}

export function cityCommand(): Command {
  const command = new Command('city').description(
    'make a city file from a road network, and show what the cell size trades',
  );
  return withTrialOptions(withSourceOptions(command))
    .option('--name <text>', 'the name that pages show')
    .option('--credit <text>', "the map's source, which pages show")
    .option('--out <file>', 'the city file to write; without it, only compare cell sizes')
    .addOption(jsonOption())
    .action(async (options: SourceOptions & TrialOptions & { out?: string; json?: true }) => {
      const city = await importCity(command, true);
      const trial = await trialOn(city, options);
      const sizes = [...new Set([...USUAL_CELLS, options.cell])].sort((a, b) => a - b);
      const trades = sizes.map((size) => tradeOf(city.withCells(size), trial));
      if (options.out !== undefined) await writeCityFile(options.out, city);
      warnOfWideZones(city);

      const { name, junctions, roads, cells, cellMetres, unitMetres } = city.info();
      if (options.json) {
        return printJson({ name, junctions, roads, cells, cellMetres, unitMetres, trades });
      }
      console.log(`${junctions} junctions, ${roads} directed roads, ${cells} cells.\n`);
      printTrades(trades, trial, options.cell, junctions);
      console.log(
        options.out === undefined ? 'Add --out to write the city file.' : `Wrote ${options.out}.`,
      );
    });
}

/** A city may be made for one mode alone, or get its zones later. So this does not refuse. */
export function warnOfWideZones(city: City): void {
  for (const [mode, names] of Object.entries({ table: 'table mode', s1: 'S1, S2 and S3' })) {
    try {
      city.checkMode(mode);
    } catch (error) {
      const refusal = asRefusal(error);
      if (!refusal) throw error;
      console.error(`For ${names}, ${refusal.message}.`);
    }
  }
}

function tradeOf(city: City, trial: Trial): Trade {
  const { cellMetres, cells } = city.info();
  const sizes = new Uint32Array(cells);
  for (const cell of city.junctionCells()) sizes[cell] = (sizes[cell] ?? 0) + 1;
  const loneCells = sizes.filter((size) => size === 1).length;
  const tableBytes = requestBytes(city, 'table', 0);
  return { cellMetres, cells, loneCells, tableBytes, ...trial.run(city) };
}

function printTrades(trades: Trade[], trial: Trial, chosen: number, junctions: number): void {
  console.log(trial.description);
  printTable(
    trades.map((trade) => ({
      '': trade.cellMetres === chosen ? '*' : '',
      'cell m': trade.cellMetres,
      cells: trade.cells,
      'junctions a cell': (junctions / trade.cells).toFixed(1),
      'with only one': trade.loneCells,
      'table KB': (trade.tableBytes / 1000).toFixed(1),
      ...scoreColumns(trade.table),
      'extra m in S1-S3': Math.round(trade.bfv.extraMetres),
    })),
  );
  const line = Math.round(trades[0]?.exactLine.extraMetres ?? 0);
  console.log(`\nA straight line between exact positions, which hides no driver, adds ${line} m.`);
  console.log('Riders can learn the cell of every driver. Larger cells hide her better.');
}
