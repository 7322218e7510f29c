// Draws docs/ballot-cost.svg. Standard input is the `ballot` suite's JSON, one run to a line.
import { text } from 'node:stream/consumers';

type Run = Record<string, number>;

interface Panel {
  title: string;
  /** The field that each of the series plots. */
  fields: string[];
  label(value: number): string;
}

const SERIES = [
  { name: 'Adnostic', colour: '#8a6100', dash: '2 4' },
  { name: 'Blindtab', colour: '#1f5fd6', dash: 'none' },
  { name: 'Prio', colour: '#5b6472', dash: '7 4' },
];
const PANELS: Panel[] = [
  {
    title: 'Server time for one ballot, on one core',
    fields: ['adnostic_verify_ms', 'verify_ms', 'prio_verify_ms'],
    label: (ms) => (ms < 1000 ? `${ms} ms` : `${ms / 1000} s`),
  },
  {
    title: 'Upload for one ballot',
    fields: ['adnostic_bytes', 'ballot_bytes', 'prio_bytes'],
    label: (bytes) => (bytes < 1e6 ? `${bytes / 1e3} KB` : `${bytes / 1e6} MB`),
  },
];
const SIZE = { width: 440, height: 340 };
const PLOT = { left: 64, right: 356, top: 48, bottom: 286 };
const LINE_HEIGHT = 14;

/** Places `low` at `from` and `high` at `to`. */
function logScale(low: number, high: number, from: number, to: number): (value: number) => number {
  return (value) => Math.round(from + ((to - from) * Math.log(value / low)) / Math.log(high / low));
}

function field(run: Run, name: string): number {
  const value = run[name];
  if (value === undefined) throw new Error(`a run has no "${name}"`);
  return value;
}

function draw(panel: Panel, runs: Run[]): string[] {
  const ads = runs.map((run) => field(run, 'ads'));
  const values = panel.fields.map((name) => runs.map((run) => field(run, name)));
  const lowest = Math.floor(Math.log10(Math.min(...values.flat())));
  const highest = Math.ceil(Math.log10(Math.max(...values.flat())));
  const x = logScale(Math.min(...ads), Math.max(...ads), PLOT.left, PLOT.right);
  const y = logScale(10 ** lowest, 10 ** highest, PLOT.bottom, PLOT.top);

  const grid = Array.from({ length: highest - lowest + 1 }, (_, i) => 10 ** (lowest + i)).flatMap(
    (value) => [
      `<path d="M${PLOT.left} ${y(value)}H${PLOT.right}" stroke="#dfe3e8"/>`,
      `<text x="${PLOT.left - 10}" y="${y(value) + 4}" text-anchor="end">${panel.label(value)}</text>`,
    ],
  );
  const ticks = ads.map(
    (count) =>
      `<text x="${x(count)}" y="${PLOT.bottom + 20}" text-anchor="middle">${count.toLocaleString('en-US')}</text>`,
  );
  const lines = SERIES.map((series, i) => {
    const points = ads.map((count, run) => [x(count), y(values[i]?.[run] ?? Number.NaN)] as const);
    return { ...series, points, end: points.at(-1)?.[1] ?? 0 };
  });
  // Names go down from the top, and one moves lower where it would touch the one above.
  let free = 0;
  const series = lines
    .sort((a, b) => a.end - b.end)
    .flatMap(({ name, colour, dash, points, end }) => {
      const at = Math.max(end + 4, free);
      free = at + LINE_HEIGHT;
      return [
        `<polyline points="${points.join(' ')}" fill="none" stroke="${colour}" stroke-width="2" stroke-dasharray="${dash}"/>`,
        ...points.map(([cx, cy]) => `<circle cx="${cx}" cy="${cy}" r="3" fill="${colour}"/>`),
        `<text x="${PLOT.right + 10}" y="${at}" fill="${colour}" font-weight="600">${name}</text>`,
      ];
    });
  return [
    `<text x="16" y="26" font-size="14" font-weight="600">${panel.title}</text>`,
    ...grid,
    ...ticks,
    `<text x="${(PLOT.left + PLOT.right) / 2}" y="${PLOT.bottom + 40}" text-anchor="middle">Ads in the catalog</text>`,
    ...series,
  ];
}

const runs = (await text(process.stdin))
  .trim()
  .split('\n')
  .map((line): Run => JSON.parse(line))
  .sort((a, b) => field(a, 'ads') - field(b, 'ads'));
if (runs.length < 2) throw new Error('the chart needs runs at two sizes or more');

const width = PANELS.length * SIZE.width;
const svg = [
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${SIZE.height}" width="${width}" font-family="system-ui, sans-serif" font-size="12" fill="#20242b">`,
  '<title>The cost of a ballot against the number of ads, on logarithmic axes</title>',
  `<rect width="${width}" height="${SIZE.height}" fill="#fff"/>`,
  ...PANELS.flatMap((panel, i) => [
    `<g transform="translate(${i * SIZE.width})">`,
    ...draw(panel, runs),
    '</g>',
  ]),
  '</svg>\n',
];
process.stdout.write(svg.join('\n'));
