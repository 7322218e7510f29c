// The live check under a day's load, and as its store grows.
import { day } from '../toll/day.ts';
import { growth } from '../toll/growth.ts';

/** The most vehicles that New York's MTA bridges and tunnels took in a day of 2019 or early 2020. */
const BUSIEST_DAY = 924_976;
const LARGE_STORE = 10_000_000;
/** 544.9 MB for 34,992,000 tokens. */
const PAPER_BYTES_PER_TOKEN = 544.9e6 / 34_992_000;

export async function run({
  percent = 100,
}: {
  percent?: number;
}): Promise<Record<string, unknown>> {
  return {
    ...(await day(Math.round((BUSIEST_DAY * percent) / 100))),
    ...(await growth((LARGE_STORE * percent) / 100)),
    paper_bytes_per_token: PAPER_BYTES_PER_TOKEN,
  };
}
