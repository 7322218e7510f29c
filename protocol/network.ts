// How a device finds its network: what its build pins, and what the server tells everyone.
import { z } from 'zod';
import { Country, Edition, Language } from './bucket.ts';
import { Hash } from './bytes.ts';
import { Trustees } from './manifest.ts';
import { ClockSetting } from './time.ts';

/** What a device takes on trust from its build, and never from the server. */
export const Pins = z.object({
  version: z.literal(1),
  name: z.string().min(1).max(45),
  /** An origin, with no path. */
  server: z.url({ protocol: /^https?$/ }),
  trustees: Trustees,
  /** A manifest below any of these is refused. */
  floors: z.object({
    minBatch: z.int().min(1),
    viewSigma: z.int().min(0),
    flagSigma: z.int().min(0),
  }),
});
export type Pins = z.infer<typeof Pins>;

export const DEMO_PORT = 8470;

/** A demo makes new trustees at each start, so the demo build asks loopback for its pins. */
export const DemoNetwork = z.object({ version: z.literal(1), pins: Pins, clock: ClockSetting });
export type DemoNetwork = z.infer<typeof DemoNetwork>;

/** The files in force today. Reading it also confirms a catalog that has not changed. */
export const Directory = z.object({
  version: z.literal(1),
  /** The file of the signed manifest. */
  manifest: Hash,
  /** A device draws one edition of its market at random, and keeps it. An empty list means any. */
  editions: z.array(
    z.object({
      edition: Edition,
      catalog: Hash,
      countries: z.array(Country),
      languages: z.array(Language),
    }),
  ),
  /** Where the server's GeoIP places the asker. */
  country: Country.nullable(),
});
export type Directory = z.infer<typeof Directory>;
