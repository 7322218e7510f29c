// Checks a network's folder, database and neighbours, and says what to do about each fault.
import { stat, statfs } from 'node:fs/promises';
import * as core from '#core/node.js';
import { CLOCK_FILE_VARIABLE, clockSetting } from '../../host/clock.ts';
import { toHex } from '../../protocol/bytes.ts';
import { SERVICE_ROUTES } from '../../protocol/routes.ts';
import { dateOf, dayOf } from '../../protocol/time.ts';
import { publish } from '../catalog/publish.ts';
import type { Context } from '../context.ts';
import { loadGeoip } from '../geoip.ts';
import { keysPath } from '../keys.ts';
import { currentCatalogs } from '../store/catalogs.ts';
import { postgresState } from '../store/housekeeping.ts';
import { epochOnDay, epochsFrom } from '../store/manifests.ts';
import { awaited, trusteeStatus } from '../tally/status.ts';

export interface Finding {
  check: string;
  status: 'ok' | 'warning' | 'failed';
  detail: string;
}

type Outcome = [Finding['status'], string];

const GIB = 2 ** 30;
const MAX_SKEW_MS = 60_000;
/** With fewer days signed ahead than this, a trustee's weekend off can stop the network. */
const SIGNED_AHEAD_DAYS = 3;

const AD_CHECKS = ['catalog', 'trustees', 'geoip', 'delivery'];

const CHECKS: Record<string, (context: Context) => Promise<Outcome>> = {
  async keys({ dir, keys, store, now }) {
    const operatorKey = toHex(core.signingPublicKey(keys.signing));
    const tokenKey = toHex(core.tokenPublicKey(keys.token));
    for (const { manifest } of await epochsFrom(store, dayOf(now()))) {
      if (manifest.operatorKey !== operatorKey || manifest.tokenKey !== tokenKey) {
        return [
          'failed',
          "keys.json is not the one in the database's manifests; copy the right one",
        ];
      }
    }
    if ((await stat(keysPath(dir))).mode & 0o077) {
      return ['failed', `others may read ${keysPath(dir)}; set its mode to 600`];
    }
    return ['ok', 'private, and the same as in every current manifest'];
  },

  async database({ store }) {
    const state = await postgresState(store);
    if (!state) return ['ok', 'SQLite; the schema is current'];
    if (state.fsync !== 'on') return ['failed', 'fsync is off, so a power cut can lose ballots'];
    return ['ok', 'PostgreSQL; the schema is current and commits wait for the disk'];
  },

  async clock({ store, now }) {
    if (clockSetting()) return ['warning', `${CLOCK_FILE_VARIABLE} replaces the system's clock`];
    const skew = Math.abs(((await postgresState(store))?.time ?? now()) - now());
    if (skew > MAX_SKEW_MS) {
      return ['failed', `${Math.round(skew / 1000)} s from the database's clock; run NTP on both`];
    }
    for (const { id } of await epochsFrom(store, dayOf(now()))) {
      const catalogs = await currentCatalogs(store, id);
      if (catalogs.some(({ published }) => published > now() + MAX_SKEW_MS)) {
        return ['failed', 'a catalog was published later than now, so a clock is or was wrong'];
      }
    }
    return ['ok', new Date(now()).toISOString()];
  },

  async trustees(context) {
    const { config, store, now } = context;
    const today = dayOf(now());
    const { length } = config.trustees;
    if (length === 0) return ['failed', 'the settings list none, so no epoch can begin'];
    for (const { name, audits } of await trusteeStatus(context)) {
      if (audits.failed > 0) return ['failed', `the noise of ${name} has failed an audit`];
    }
    for (const { from, what, problem } of await awaited(context)) {
      if (problem) return ['warning', `${from} has not given ${what}: ${problem.detail}`];
    }
    const last = (await epochsFrom(store, today)).at(-1)?.manifest.lastDay;
    if (last === undefined || !(await epochOnDay(store, today))) {
      return ['warning', 'today has no signed manifest; see `blindtab epoch status`'];
    }
    const signed = `manifests are signed up to ${dateOf(last)}`;
    if (last - today < Math.min(SIGNED_AHEAD_DAYS, config.epochs.leadDays)) {
      return ['warning', `${signed} only; see \`blindtab epoch status\``];
    }
    if (length === 1) return ['warning', `${signed}, but one trustee alone can open any ballot`];
    return ['ok', `${length} trustees; ${signed}`];
  },

  async proxy({ config: { publicUrl, listen } }) {
    if (listen.trustedProxies.some((subnet) => subnet.endsWith('/0'))) {
      return [
        'failed',
        'listen.trustedProxies lets anyone claim any address; list only your proxies',
      ];
    }
    const url = publicUrl ? new URL(publicUrl) : null;
    if (!url || ['127.0.0.1', 'localhost', '[::1]'].includes(url.hostname)) {
      return ['ok', 'devices reach the server on this machine only'];
    }
    if (url.protocol !== 'https:')
      return ['failed', 'publicUrl is not HTTPS, so tokens can be stolen'];
    if (listen.trustedProxies.length === 0) {
      return ['failed', "every device has the proxy's address; list it in listen.trustedProxies"];
    }
    return ['ok', `addresses are taken from ${listen.trustedProxies.join(', ')}`];
  },

  async disk({ dir }) {
    const { bavail, bsize } = await statfs(dir);
    const free = (bavail * bsize) / GIB;
    return [
      free < 0.25 ? 'failed' : free < 2 ? 'warning' : 'ok',
      `${free.toFixed(1)} GiB free in ${dir}`,
    ];
  },

  async geoip(context) {
    const { geoip, countries } = context.config.buckets;
    loadGeoip(context);
    if (geoip) return ['ok', `${geoip} loads`];
    if (countries.length === 0) return ['ok', 'not needed, since no country is counted apart'];
    return ['warning', 'buckets.geoip is unset, so only people who state a country have one'];
  },

  async catalog(context) {
    const epoch = await epochOnDay(context.store, dayOf(context.now()));
    if (!epoch) return ['ok', 'none is due, since no epoch is in force'];
    // It throws what the publishing job meets, such as a bundle that devices would refuse.
    await publish(context, epoch, { dryRun: true });
    return ['ok', 'every edition can be published'];
  },

  async delivery({ config: { delivery } }) {
    if (delivery.mode === 'bundle') return ['ok', 'whole bundles, which need no PIR server'];
    const sets = await Promise.all(delivery.pirServers.map((set) => notReady(set)));
    const down = sets.flat();
    if (sets.length === 0) return ['failed', 'delivery.pirServers lists no server'];
    if (down.length === 0) return ['ok', 'every PIR server is ready'];
    const status = sets.some((set) => set.length === 0) ? 'warning' : 'failed';
    return [status, `not ready: ${down.join(', ')}`];
  },
};

async function notReady(servers: string[]): Promise<string[]> {
  const replies = await Promise.allSettled(
    servers.map((server) =>
      fetch(new URL(SERVICE_ROUTES.ready, server), { signal: AbortSignal.timeout(5000) }),
    ),
  );
  const isReady = replies.map((reply) => reply.status === 'fulfilled' && reply.value.ok);
  return servers.filter((_server, index) => !isReady[index]);
}

export async function examine(context: Context): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const [check, run] of Object.entries(CHECKS)) {
    if (AD_CHECKS.includes(check) && !context.config.ads.enabled) continue;
    const [status, detail] = await run(context).catch(
      (error: Error): Outcome => ['failed', error.message],
    );
    findings.push({ check, status, detail });
  }
  return findings;
}
