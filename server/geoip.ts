// Tells a device which country it seems to be in, from a MaxMind-format file of the operator's.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Request } from 'express';
import { Reader } from 'mmdb-lib';
import { z } from 'zod';
import { Country } from '../protocol/bucket.ts';
import { Refusal } from '../protocol/errors.ts';
import { type Address, addressOf } from './admission/address.ts';
import type { Context } from './context.ts';

/** Publishers put the country in one of two places. */
const Located = z.union([
  z.object({ country: z.object({ iso_code: Country }) }).transform((row) => row.country.iso_code),
  z.object({ country_code: Country }).transform((row) => row.country_code),
]);

type Locate = (address: Address) => string | null;

const loaded = new WeakMap<Context, Locate>();

/** Reads the file once. The server does so as it starts, so that a bad file stops it there. */
export function loadGeoip(context: Context): Locate {
  const { geoip } = context.config.buckets;
  if (!geoip) return () => null;
  const locate = loaded.get(context) ?? readGeoip(resolve(context.dir, geoip));
  loaded.set(context, locate);
  return locate;
}

function readGeoip(path: string): Locate {
  try {
    const reader = new Reader(readFileSync(path));
    return (address) =>
      address.kind() === 'ipv6' && reader.metadata.ipVersion === 4
        ? null
        : (Located.safeParse(reader.get(address.toString())).data ?? null);
  } catch (error) {
    const cause = (error as Error).message;
    throw new Refusal('bad_config', `buckets.geoip: ${path} is no readable .mmdb file (${cause})`);
  }
}

/** Null without a file, and for addresses that it does not place, such as private ones. */
export function countryOf(context: Context, request: Pick<Request, 'ip'>): string | null {
  const address = addressOf(request);
  return address && loadGeoip(context)(address);
}
