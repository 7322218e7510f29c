// Ride matching: every mode beside the paper's layout on plain `fhe`, and the phone's side in WASM.
import { readFileSync } from 'node:fs';
import * as wasm from '#core/wasm-ride.js';
import { distPath } from '../../host/dist.ts';
import { runNative } from '../native.ts';

const WASM_DRIVERS = 100;

type Cost = Record<'server_ms' | 'total_ms', number> & Record<string, number>;
type Run = Record<'table' | 's1' | 's2' | 's3' | 'paper_s2' | 'paper_s3', Cost>;

/** Tables 3 and 4 of ORide: 4,096 drivers, NFLlib on an i5-4200U. Its KB are 1,024 bytes. */
const PUBLISHED = {
  s1: { server_ms: 113_868.8, pick_ms: 7823.4, rider_down_bytes: 744 * 2 ** 20 },
  s2: { server_ms: 208.9, pick_ms: 2.2, rider_down_bytes: 186 * 1024 },
  s3: { server_ms: 745.5, pick_ms: 2.2, rider_down_bytes: 186 * 1024 },
  all: {
    ask_ms: 4.11,
    driver_ms: 3.13,
    rider_up_bytes: 372 * 1024,
    driver_down_bytes: 124 * 1024,
    driver_up_bytes: 248 * 1024,
  },
};

export async function run(): Promise<Record<string, unknown>> {
  const usual = runNative<Run>('ride', 'ride', ['--drivers', '1000']);
  const large = runNative<Run>('ride', 'ride', ['--drivers', '4096']);
  return {
    ...ratios(usual),
    ...flat({
      drivers_1000: usual,
      drivers_4096: { ...ratios(large), ...large },
      published_4096: PUBLISHED,
      [`wasm_${WASM_DRIVERS}`]: inWasm(),
    }),
  };
}

/** Each takes the comparison that favours us least. */
function ratios({ table, s2, s3, paper_s2, paper_s3 }: Run): Record<string, number> {
  const s2_vs_paper = s2.server_ms / paper_s2.server_ms;
  const s3_vs_paper = s3.server_ms / paper_s3.server_ms;
  return {
    packed_vs_paper: Math.max(s2_vs_paper, s3_vs_paper),
    table_vs_paper: table.total_ms / Math.min(paper_s2.total_ms, paper_s3.total_ms),
    s2_vs_paper,
    s3_vs_paper,
  };
}

function flat(figures: object, prefix = ''): Record<string, number> {
  return Object.fromEntries(
    Object.entries(figures).flatMap(([name, value]) =>
      typeof value === 'object'
        ? Object.entries(flat(value, `${prefix}${name}_`))
        : [[prefix + name, value]],
    ),
  );
}

/** On the generated city, once the code is warm. */
function inWasm(): Record<string, object> {
  wasm.initSync({ module: readFileSync(distPath('core/wasm-ride_bg.wasm')) });
  const city = wasm.generateCity(1);
  const { cells } = city.info();
  const request = (mode: string): object => {
    const [{ secret, request }, ask_ms] = timed(() => wasm.ask(city, mode, 0));
    const seats = [...wasm.assignSeats(city, mode, WASM_DRIVERS)];
    const [replies, driversMs] = timed(() =>
      seats.map((seat, at) => ({ seat, ...wasm.reply(city, request, seat, at % cells) })),
    );
    const combiner = new wasm.Combiner(city, request);
    for (const { seat, reply } of replies) combiner.add(seat, reply);
    const answer = combiner.finish();
    const [, pick_ms] = timed(() => wasm.pick(city, secret, answer));
    return { cells, ask_ms, driver_ms: driversMs / WASM_DRIVERS, pick_ms };
  };
  const modes = ['table', 's3'];
  modes.forEach(request);
  return Object.fromEntries(modes.map((mode) => [mode, request(mode)]));
}

function timed<T>(work: () => T): [result: T, cpuMs: number] {
  const start = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(start);
  return [result, (user + system) / 1000];
}
