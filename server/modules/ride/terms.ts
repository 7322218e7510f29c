// The operator's terms: signing them into the key directory, and reading them back with their keys.
import * as core from '#core/ride.js';
import { concat, toHex } from '../../../protocol/bytes.ts';
import { Refusal } from '../../../protocol/errors.ts';
import { parse } from '../../../protocol/parse.ts';
import { MAX_QUERY_BYTES } from '../../../protocol/ride/calls.ts';
import { liveTerms, MAX_CITY_BYTES, rideDirectory, Terms } from '../../../protocol/ride/terms.ts';
import type { Context } from '../../context.ts';
import { getFile, putFile } from '../../store/files.ts';
import { keyLinks } from '../../store/module-keys.ts';
import { atomically } from '../../store/open.ts';
import { startOver } from '../../store/ride/erase.ts';
import { directoryReader, publishKeys } from '../key-directory.ts';
import { getSecret } from '../secrets.ts';

const KIND = rideDirectory(core);

export const DEFAULT_TARIFF: Terms['tariff'] = { base: 300, perKm: 180, bookingFee: 200 };

export interface TermsInForce {
  kid: string;
  rootKey: string;
  terms: Terms;
  city: core.City;
  cityFile: Uint8Array;
  zones: number;
  secrets: { certificate: Uint8Array; pass: Uint8Array };
}

/** Makes a reader that loads the city and the keys again only when the terms have changed. */
export function termsReader(context: Context): () => Promise<TermsInForce> {
  const read = directoryReader(KIND);
  let known: TermsInForce | undefined;
  return async () => {
    const directory = await read(context.store);
    const { kid, terms } = liveTerms(directory);
    if (known?.kid === kid) return known;
    const secret = await getSecret(context, 'ride', kid);
    const cityFile = await getFile(context.store, terms.city);
    const city = core.City.fromBytes(cityFile);
    const secrets = { certificate: secret.subarray(0, 32), pass: secret.subarray(32) };
    const { rootKey } = directory;
    known = { kid, rootKey, terms, city, cityFile, zones: city.info().zones, secrets };
    return known;
  };
}

/** The city's file, if apps can download it and ask about each of its zones. */
export function checkCity(city: core.City, mode: Terms['mode']): Uint8Array {
  city.checkMode(mode);
  for (let zone = city.info().zones - 1; zone >= 0; zone--) {
    const bytes = core.requestBytes(city, mode, zone);
    if (bytes > MAX_QUERY_BYTES) {
      const fix = 'make smaller zones with `blindtab ride zones`, or larger cells';
      throw new Refusal(
        'zone_too_wide',
        `a request in zone ${zone} has ${bytes} bytes, over the limit of ${MAX_QUERY_BYTES}; ${fix}`,
      );
    }
  }
  const file = city.toBytes();
  if (file.length <= MAX_CITY_BYTES) return file;
  throw new Refusal('too_large', `the city has ${file.length} bytes; apps take ${MAX_CITY_BYTES}`);
}

/** What is left out stays as it is. */
export interface TermsChange {
  city?: core.City | undefined;
  mode?: Terms['mode'] | undefined;
  tariff?: Partial<Terms['tariff']>;
  bank?: string | null | undefined;
  /** Voids today's passes, and lets every account fetch new ones. */
  newKeys?: boolean | undefined;
}

export async function publishTerms(
  context: Context,
  rootSecret: Uint8Array,
  change: TermsChange,
): Promise<TermsInForce> {
  const read = termsReader(context);
  const old = (await keyLinks(context.store, 'ride')).length > 0 ? await read() : undefined;
  const city = change.city ?? old?.city;
  if (!city) throw new Refusal('bad_request', 'the first terms need a city');
  const mode = change.mode ?? old?.terms.mode ?? 'table';
  const file = checkCity(city, mode);
  const { certificate, pass } =
    old && !change.newKeys
      ? old.secrets
      : { certificate: core.newSigningKey(), pass: core.newPassKey() };
  const proposed: Terms = {
    version: 1,
    serial: (old?.terms.serial ?? -1) + 1,
    passKey: toHex(core.passPublicKey(pass)),
    certificateKey: toHex(core.signingPublicKey(certificate)),
    city: toHex(core.sha256(file)),
    mode,
    tariff: { ...(old?.terms.tariff ?? DEFAULT_TARIFF), ...change.tariff },
    bank: change.bank === undefined ? (old?.terms.bank ?? null) : change.bank,
  };
  const add = [{ terms: parse(Terms, proposed, 'the terms'), secret: concat([certificate, pass]) }];
  await atomically(context.store, async (tx) => {
    await putFile(tx, file);
    await publishKeys({ ...context, store: tx }, KIND, rootSecret, {
      add,
      revoke: old ? [old.kid] : [],
    });
    await startOver(tx, { passes: Boolean(change.newKeys) });
  });
  return read();
}
