// `npm run bench -- [NAME] [--json] [--ads N] [--percent N]`: runs bench/suites/NAME.ts, or every suite.
import { readdirSync } from 'node:fs';
import { Argument, Command, InvalidArgumentError } from 'commander';
import { wholeNumber } from '../host/options.ts';

type Figures = Record<string, unknown>;

interface Suite {
  run(options: { ads?: number; percent?: number }): Promise<Figures>;
}

const MAX_ADS = 131_072;
const folder = new URL('suites/', import.meta.url);
const suites = readdirSync(folder)
  .filter((file) => file.endsWith('.ts'))
  .map((file) => file.slice(0, -'.ts'.length));

function parseAds(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MAX_ADS) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number from 1 to ${MAX_ADS}.`);
}

function format(value: unknown): string {
  if (typeof value !== 'number') return typeof value === 'string' ? value : JSON.stringify(value);
  const digits =
    Math.abs(value) < 1000 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 };
  return value.toLocaleString('en-US', digits);
}

function table(name: string, figures: Figures): string {
  const width = Math.max(...Object.keys(figures).map((field) => field.length));
  const rows = Object.entries(figures).map(
    ([field, value]) => `  ${field.padEnd(width)}  ${format(value)}\n`,
  );
  return `${name}\n${rows.join('')}\n`;
}

const command = new Command('npm run bench --')
  .description('Times the shipped code beside its peers. See docs/benchmarks.md.')
  .addArgument(new Argument('[suite]', 'all of them if left out').choices(suites))
  .option('--json', 'print one JSON object')
  .option('--ads <count>', 'the size of the catalog', parseAds)
  .option('--percent <n>', 'run `toll-live` at this share of its sizes', wholeNumber(1, 100))
  .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2))
  .parse();
const { json, ...options } = command.opts<{ json?: true; ads?: number; percent?: number }>();
const [chosen] = command.args;

const results: Record<string, Figures> = {};
for (const name of chosen ? [chosen] : suites) {
  const suite: Suite = await import(new URL(`${name}.ts`, folder).href);
  const figures = await suite.run(options);
  results[name] = figures;
  if (!json) process.stdout.write(table(name, figures));
}
if (json) process.stdout.write(`${JSON.stringify(chosen ? results[chosen] : results)}\n`);
