import { chmodSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { freePort } from '../../demo/processes.ts';
import { Config } from '../../server/config.ts';
import { SETTING_VARIABLES, withOverrides, withoutOverrides } from '../../server/environment.ts';
import { createKeys, keysPath } from '../../server/keys.ts';
import { examine } from '../../server/operations/doctor.ts';
import { testEpoch } from '../support/ballots.ts';
import { blindtab } from '../support/cli.ts';
import { replicaOf, testContext } from '../support/context.ts';

describe('the environment', () => {
  const config = Config.parse({ version: 1, listen: { host: '::1', port: 1 } });

  it('overrides text, numbers, lists and null, and leaves the rest', () => {
    const environment = {
      BLINDTAB_NAME: '2030',
      BLINDTAB_LISTEN_PORT: '9000',
      BLINDTAB_LISTEN_TRUSTED_PROXIES: '["10.0.0.0/8"]',
      BLINDTAB_ADMISSION_PER_PREFIX: 'null',
      BLINDTAB_DATABASE_URL: '',
      BLINDTAB_DIR: 'elsewhere',
    };
    expect(withOverrides(config, environment)).toEqual({
      ...config,
      name: '2030',
      listen: { host: '::1', port: 9000, trustedProxies: ['10.0.0.0/8'] },
      admission: { mode: 'open', perPrefix: null },
    });
    expect(withoutOverrides(environment)).toEqual({ BLINDTAB_DIR: 'elsewhere' });
  });

  it.each([
    ['BLINDTAB_LISTEN_PORT', '70000'],
    ['BLINDTAB_PRIVACY_CLOSING', 'never'],
    ['BLINDTAB_DATABASE_URL', 'mysql://localhost/ads'],
    ['BLINDTAB_LISTEN_TRUSTED_PROXIES', '["everyone"]'],
  ])('names %s when its value is bad', (variable, value) => {
    expect(() => withOverrides(config, { [variable]: value })).toThrow(variable);
  });

  it('has every setting on the settings page', () => {
    const page = readFileSync(new URL('../../docs/settings.md', import.meta.url), 'utf8');
    const names = [...SETTING_VARIABLES.values()].map(({ section, key }) =>
      section ? `${section}.${key}` : key,
    );
    const listed = [...page.matchAll(/^\| `([a-z][\w.]*)` \|/gm)].map(([, name]) => name);
    expect(listed.sort()).toEqual(names.sort());
  });
});

describe('the doctor', () => {
  const trustees = ['aa', 'bb'].map((name) => ({ name, key: name.repeat(32) }));
  const healthy = {
    trustees,
    publicUrl: 'https://ads.example.org',
    listen: { trustedProxies: ['loopback'] },
  };
  async function faults(context) {
    const findings = await examine(context);
    const bad = findings.filter(({ check, status }) => status !== 'ok' && check !== 'disk');
    return bad.map(({ check, status }) => `${check} ${status}`);
  }
  async function network(changes, engine = 'sqlite') {
    const { context } = await testContext({ ...healthy, ...changes }, engine);
    await testEpoch(context, { days: 10 });
    return context;
  }

  it('passes a sound network, and finds each fault in the settings', async () => {
    const pirServers = [[`http://127.0.0.1:${await freePort()}`]];
    for (const [changes, expected] of [
      [{}, []],
      [{ trustees: [] }, ['trustees failed']],
      [{ trustees: trustees.slice(1) }, ['trustees warning']],
      [{ listen: {} }, ['proxy failed']],
      [{ listen: { trustedProxies: ['0.0.0.0/0'] } }, ['proxy failed']],
      [{ publicUrl: 'http://ads.example.org' }, ['proxy failed']],
      [{ buckets: { geoip: 'missing.mmdb' } }, ['geoip failed']],
      [{ delivery: { mode: 'pir', pirServers } }, ['delivery failed']],
    ]) {
      expect(await faults(await network(changes))).toEqual(expected);
    }
  });

  it('finds keys that others can read, or that are not those of the manifests', async () => {
    const context = await network();
    chmodSync(keysPath(context.dir), 0o644);
    expect(await faults(context)).toEqual(['keys failed']);
    await createKeys(context.dir);
    expect(await faults(context)).toEqual([]);
    expect(await faults(await replicaOf(context))).toEqual(['keys failed']);
  });

  it("finds a PostgreSQL that does not sync, and a clock far from the database's", async () => {
    expect(await faults(await network({}, 'postgres'))).toEqual([
      'database failed',
      'clock failed',
    ]);
  });

  it('reports a database that is down, and exits 1', async () => {
    const { dir } = await network();
    const env = { BLINDTAB_DATABASE_URL: `postgres://127.0.0.1:${await freePort()}/ads` };
    const { status, stdout } = await blindtab(['doctor', '--dir', dir, '--json'], { env });
    expect(status).toBe(1);
    expect(JSON.parse(stdout).findings).toMatchObject([{ check: 'database', status: 'failed' }]);
  });
});
