// The operator's one settings file, `blindtab.json` in the network's folder.
import { join } from 'node:path';
import { z } from 'zod';
import { PATIENCE_MS } from '../host/body.ts';
import { readInputFile, writePrivateFile } from '../host/files.ts';
import { BucketChoices } from '../protocol/bucket.ts';
import { MAX_CREATIVE_BYTES } from '../protocol/creative.ts';
import { Layout, MAX_ADS, MAX_EPOCH_DAYS, Profile, Trustee } from '../protocol/manifest.ts';
import { Currency } from '../protocol/money.ts';
import { DEMO_PORT } from '../protocol/network.ts';
import { parse, parseJson } from '../protocol/parse.ts';
import { AttestSettings } from './modules/attest/settings.ts';
import { CashSettings } from './modules/cash/settings.ts';
import { RideSettings } from './modules/ride/settings.ts';
import { TollSettings } from './modules/toll/settings.ts';

const HttpUrl = z.url({ protocol: /^https?$/ });
const Subnet = z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6(), z.literal('loopback')], {
  error: 'needs an address, a subnet such as 10.0.0.0/8, or "loopback"',
});

export const Config = z.strictObject({
  version: z.literal(1),
  name: z.string().min(1).max(45).default('Blindtab'),
  /** The origin at which devices reach the server. */
  publicUrl: HttpUrl.optional(),
  listen: z
    .strictObject({
      host: z.string().default('127.0.0.1'),
      port: z.int().min(0).max(65_535).default(DEMO_PORT),
      /** Addresses or subnets whose `X-Forwarded-For` is believed. */
      trustedProxies: z.array(Subnet).default([]),
      /** A bearer credential that reads `/metrics` and nothing else. */
      metricsToken: z.string().min(16).optional(),
    })
    .prefault({}),
  ads: z.strictObject({ enabled: z.boolean().default(true) }).prefault({}),
  cash: CashSettings.prefault({}),
  toll: TollSettings.prefault({}),
  ride: RideSettings.prefault({}),
  attest: AttestSettings.prefault({}),
  trustees: z.array(Trustee).max(5).default([]),
  privacy: z
    .strictObject({
      profile: Profile.default('noised'),
      layout: Layout.default('full'),
      minBatch: z.int().min(1).default(1024),
      /** By default, the most that the layout holds. */
      maxBatch: z.int().min(1).optional(),
      /** When a batch of at least `minBatch` closes: after its day, at once, or after its epoch. */
      closing: z.enum(['daily', 'eager', 'epoch']).default('daily'),
    })
    .prefault({}),
  epochs: z
    .strictObject({
      days: z.int().min(1).max(MAX_EPOCH_DAYS).default(MAX_EPOCH_DAYS),
      /** An epoch has at least this many slots, however few ads are live when it is planned. */
      minSlots: z.int().min(1).max(MAX_ADS).default(64),
      /** How long before its first day the trustees are asked to sign an epoch. */
      leadDays: z.int().min(0).max(MAX_EPOCH_DAYS).default(14),
    })
    .prefault({}),
  noise: z
    .strictObject({
      /** Noise ballots to keep in stock from each trustee. Every batch uses one. */
      stock: z.int().min(1).max(64).default(4),
      /** The chance that a noise ballot is audited instead of used. */
      auditRate: z.number().min(0).max(0.9).default(0.1),
    })
    .prefault({}),
  delivery: z
    .strictObject({
      mode: z.enum(['pir', 'bundle']).default('bundle'),
      /** The largest creative, image included. It sets the length of a PIR record. */
      creativeBytes: z.int().min(368).max(MAX_CREATIVE_BYTES).default(MAX_CREATIVE_BYTES),
      /** Above this many ads, they are split into editions. */
      editionAds: z.int().min(64).max(MAX_ADS).default(4096),
      /** Replica sets. Each lists the PIR servers that share the databases, in order of part. */
      pirServers: z.array(z.array(HttpUrl).min(1)).default([]),
    })
    .prefault({}),
  buckets: z
    .strictObject({
      languages: BucketChoices.shape.languages.default([]),
      countries: BucketChoices.shape.countries.default([]),
      /** The path of a MaxMind-format file. */
      geoip: z.string().optional(),
    })
    .prefault({}),
  admission: z
    .strictObject({
      mode: z.enum(['open', 'invitation']).default('open'),
      /** Enrolments a day from one address prefix; null for no limit. */
      perPrefix: z.int().min(1).nullable().default(100),
    })
    .prefault({}),
  ingest: z
    .strictObject({
      /** The bytes of uploads held at once. Past this, the server answers `busy`. */
      queueBytes: z
        .int()
        .min(1)
        .default(128 * 2 ** 20),
      /** How long ballots wait for others even on an idle server. Larger groups write less. */
      gatherMs: z.int().min(0).max(20_000).default(0),
      /** How long an upload may be silent, or lag behind 16,000 bytes a second. */
      patienceMs: z.int().min(100).default(PATIENCE_MS),
      /** A folder in which to keep accepted ballots, for `blindtab verify`. */
      keepBallots: z.string().optional(),
    })
    .prefault({}),
  campaigns: z
    .strictObject({
      /** Of every price, budget and invoice. */
      currency: Currency.default('USD'),
      /** An advertiser's report folds rows with fewer views into one. */
      minCell: z.int().min(0).default(10),
    })
    .prefault({}),
  database: z
    .strictObject({
      /** A PostgreSQL database, which replicas can share. Without it, SQLite in this folder. */
      url: z.url({ protocol: /^postgres(ql)?$/, error: 'needs a postgres:// URL' }).optional(),
      /** The most that one process opens, besides two for its jobs. */
      connections: z.int().min(2).max(1000).default(10),
    })
    .prefault({}),
  jobs: z
    .strictObject({
      intervalMs: z.int().min(50).default(10_000),
      /** On PostgreSQL, how long a worker may hold a job before another may take it too. */
      leaseSeconds: z.int().min(1).max(3600).default(300),
    })
    .prefault({}),
});
export type Config = z.output<typeof Config>;
export type ConfigInput = z.input<typeof Config>;

export function configPath(dir: string): string {
  return join(dir, 'blindtab.json');
}

export async function readConfig(dir: string): Promise<Config> {
  const path = configPath(dir);
  return parseJson(Config, await readInputFile(path, 2 ** 20), path, 'bad_config');
}

export async function writeConfig(dir: string, input: ConfigInput): Promise<void> {
  const config = parse(Config, input, 'the settings', 'bad_config');
  await writePrivateFile(configPath(dir), `${JSON.stringify(config, null, 2)}\n`);
}
