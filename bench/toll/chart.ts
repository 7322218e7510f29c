// Draws docs/toll-detection.svg: lines from the formulas, and dots from simulations that it runs.
import { breakEvenFine, chanceCaught, interval, type Trip } from '../../demo/toll/simulate/odds.ts';
import { simulate } from '../../demo/toll/simulate/simulate.ts';

const SLOTS = 100;
const RUNS = 150;
const SERIES = [
  {
    name: 'No token',
    scheme: 'spot',
    cheat: 'silent',
    colour: '#1f5fd6',
    dash: 'none',
    at: [0.003, 0.01, 0.03],
  },
  {
    name: 'One token for all slots',
    scheme: 'basic',
    cheat: 'reuse',
    colour: '#8a6100',
    dash: '7 4',
    at: [0.003, 0.01, 0.03],
  },
  {
    name: 'Each token twice',
    scheme: 'basic',
    cheat: 'twice',
    colour: '#b3261e',
    dash: '2 4',
    at: [0.03, 0.1, 0.2],
  },
  {
    name: 'Each token twice, timed',
    scheme: 'timed',
    cheat: 'twice',
    colour: '#1b7a4b',
    dash: '10 3 2 3',
    at: [0.003, 0.01, 0.05],
  },
] as const;
const SIZE = { width: 440, height: 372 };
const PLOT = { left: 76, right: 416, top: 48, bottom: 286 };
const COVERAGES = [0.001, 0.01, 0.1, 1];

interface Panel {
  title: string;
  ticks: number[];
  label(tick: number): string;
  /** From 0 at the bottom to 1 at the top. */
  height(value: number): number;
  value(trip: Trip): number;
}

const CAUGHT: Panel = {
  title: `Chance of being caught in ${SLOTS} slots`,
  ticks: [0, 0.25, 0.5, 0.75, 1],
  label: (share) => `${100 * share}%`,
  height: (share) => share,
  value: chanceCaught,
};
const FINE: Panel = {
  title: 'Fine that deters the cheat, in token prices',
  ticks: [10, 100, 1000, 10_000, 100_000, 1_000_000],
  label: (fine) => fine.toLocaleString('en-US'),
  height: (fine) => (Math.log10(fine) - 1) / 5,
  value: (trip) => breakEvenFine(trip) ?? Number.NaN,
};

const between = (from: number, to: number, share: number): number =>
  Number((from + (to - from) * share).toFixed(1));
const x = (coverage: number): number =>
  between(PLOT.left, PLOT.right, 1 + Math.log10(coverage) / 3);
const y = (panel: Panel, value: number): number =>
  between(PLOT.bottom, PLOT.top, panel.height(value));
const stroke = ({ colour, dash }: (typeof SERIES)[number]): string =>
  `fill="none" stroke="${colour}" stroke-width="2" stroke-dasharray="${dash}"`;

function draw(panel: Panel): string[] {
  const coverages = Array.from({ length: 61 }, (_, step) => 10 ** (step / 20 - 3));
  return [
    `<text x="16" y="26" font-size="14" font-weight="600">${panel.title}</text>`,
    ...panel.ticks.flatMap((tick) => [
      `<path d="M${PLOT.left} ${y(panel, tick)}H${PLOT.right}" stroke="#dfe3e8"/>`,
      `<text x="${PLOT.left - 10}" y="${y(panel, tick) + 4}" text-anchor="end">${panel.label(tick)}</text>`,
    ]),
    ...COVERAGES.map(
      (at) => `<text x="${x(at)}" y="${PLOT.bottom + 20}" text-anchor="middle">${100 * at}%</text>`,
    ),
    `<text x="${(PLOT.left + PLOT.right) / 2}" y="${PLOT.bottom + 40}" text-anchor="middle">Share of slots that a gantry sees</text>`,
    ...SERIES.map((series) => {
      const point = (coverage: number): string =>
        `${x(coverage)},${y(panel, panel.value({ ...series, slots: SLOTS, coverage }))}`;
      return `<polyline points="${coverages.map(point).join(' ')}" ${stroke(series)}/>`;
    }),
  ];
}

const dots: string[] = [];
for (const { scheme, cheat, colour, at } of SERIES) {
  for (const coverage of at) {
    const trip = { scheme, cheat, slots: SLOTS, coverage };
    const caught = await simulate({ ...trip, runs: RUNS, seed: dots.length });
    const [low, high] = interval(caught, RUNS);
    console.error(
      `${scheme} ${cheat} at ${coverage}: ${caught / RUNS}, by formula ${chanceCaught(trip)}`,
    );
    dots.push(
      `<path d="M${x(coverage)} ${y(CAUGHT, low)}V${y(CAUGHT, high)}" stroke="${colour}"/><circle cx="${x(coverage)}" cy="${y(CAUGHT, caught / RUNS)}" r="3" fill="${colour}"/>`,
    );
  }
}

const legend = SERIES.map((series, place) => {
  const [left, top] = [PLOT.left + 196 * place, SIZE.height - 18];
  return `<path d="M${left} ${top - 4}h28" ${stroke(series)}/><text x="${left + 34}" y="${top}">${series.name}</text>`;
});
const width = 2 * SIZE.width;
const svg = [
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${SIZE.height}" width="${width}" font-family="system-ui, sans-serif" font-size="12" fill="#20242b">`,
  '<title>The chance of catching each cheat, and the fine that deters it, against coverage</title>',
  `<rect width="${width}" height="${SIZE.height}" fill="#fff"/>`,
  ...draw(CAUGHT),
  ...dots,
  `<g transform="translate(${SIZE.width})">`,
  ...draw(FINE),
  '</g>',
  ...legend,
  '</svg>\n',
];
process.stdout.write(svg.join('\n'));
