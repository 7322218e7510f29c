// Prometheus metrics. The server cannot know what a request asks for, so none of them can either.
import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Library } from './library.ts';

export interface Metrics {
  registry: Registry;
  requests: Counter<'outcome'>;
  inHand: Gauge;
  passSize: Histogram;
  passSeconds: Histogram;
}

export function createMetrics(library: Library): Metrics {
  const registry = new Registry();
  const named = (
    name: string,
    help: string,
  ): { name: string; help: string; registers: Registry[] } => ({
    name: `blindtab_pir_${name}`,
    help,
    registers: [registry],
  });
  const gauge = (name: string, help: string, read: () => number): Gauge =>
    new Gauge({
      ...named(name, help),
      collect() {
        this.set(read());
      },
    });

  gauge('ready', '1 if every listed catalog can be answered', () => Number(!library.hindrance));
  gauge('groups', 'Groups in memory', () => library.groupsHeld);
  gauge('resident_bytes', 'Memory of the process', () => process.memoryUsage.rss());
  new Counter({
    ...named('groups_built_total', 'Groups built'),
    collect() {
      this.reset();
      this.inc(library.groupsBuilt);
    },
  });
  return {
    registry,
    requests: new Counter({
      ...named('requests_total', 'Requests by outcome: answered, abandoned or an error code'),
      labelNames: ['outcome'],
    }),
    inHand: new Gauge(named('requests_in_hand', 'Requests being read, waiting or in a pass')),
    passSize: new Histogram({
      ...named('pass_requests', 'Requests that shared a pass'),
      buckets: [1, 2, 4, 8, 16],
    }),
    passSeconds: new Histogram({
      ...named('pass_seconds', 'Duration of a pass'),
      buckets: [0.005, 0.02, 0.05, 0.2, 0.5, 2, 5],
    }),
  };
}
