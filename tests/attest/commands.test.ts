// The commands, run in this process, and the demo as the built program.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createInvitation } from '../../apps/attest/issuer.ts';
import { folderAttester } from '../../server/modules/attest/cli/attester.ts';
import { attestCommand } from '../../server/modules/attest/cli/command.ts';
import { secretIssuer } from '../../server/modules/attest/issuer.ts';
import { vehicleGate } from '../../server/vehicles/gate.ts';
import { blindtab } from '../support/cli.ts';
import { tempDir } from '../support/folders.ts';
import { testIssuer } from './support.ts';

/** Runs a command line in which `@name` is a path in a new folder. Gives its JSON, or its error's code. */
function shell() {
  const dir = tempDir();
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const path = (name) => join(dir, name);
  async function run(line) {
    const command = attestCommand();
    for (const each of command.commands) each.exitOverride().configureOutput({ writeErr() {} });
    const args = line.split(' ').map((word) => (word.startsWith('@') ? path(word.slice(1)) : word));
    return command.parseAsync([...args, '--json'], { from: 'user' }).then(
      () => JSON.parse(log.mock.lastCall[0]),
      ({ code }) => (code.startsWith('commander.') ? 'usage' : code),
    );
  }
  return { run, path };
}

const VALID = { valid: true };

it('setup, join, create, verify, link and revoke', async () => {
  const { run, path } = shell();
  const scope = '--service road --epoch 7';
  await run('setup --issuer @issuer');
  expect(await run('setup --issuer @issuer')).toBe('conflict');
  for (const car of ['a', 'b']) await run(`join --issuer @issuer --device @${car} --label ${car}`);
  expect((await run('vehicles --issuer @issuer')).vehicles).toMatchObject([
    { joined: true },
    { joined: true },
  ]);
  for (const file of ['a1', 'a2', 'b1'])
    await run(`create --device @${file[0]} ${scope} --out @${file}`);

  cpSync(path('issuer/public'), path('copy'), { recursive: true });
  expect(await run(`verify --issuer @copy ${scope} @a1`)).toEqual(VALID);
  expect(await run('verify --issuer @copy --service road --epoch 8 @a1')).toBe('bad_attestation');
  expect(await run(`link --issuer @copy ${scope} @a1 @a2`)).toEqual({ linked: true });
  expect(await run(`link --issuer @copy ${scope} @a1 @b1`)).toEqual({ linked: false });
  writeFileSync(path('cut'), readFileSync(path('a2')).subarray(0, 300_000));
  expect(await run(`link --issuer @copy ${scope} @a1 @cut`)).toBe('bad_length');

  expect(await run('setup --issuer @cut')).toBe('bad_request');
  expect(await run(`create --device @a ${scope} --out @cut/x`)).toBe('bad_request');

  const { basename } = await run('create --device @a --one-off --nonce 0a0b --out @once');
  expect(await run(`verify --issuer @copy --one-off ${basename} --nonce 0a0b @once`)).toEqual(
    VALID,
  );
  expect(await run(`verify --issuer @copy --one-off ${basename} --nonce 0a0c @once`)).toBe(
    'bad_attestation',
  );

  expect(await run('revoke --issuer @issuer --leaked @a')).toEqual({ serial: 1 });
  expect(await run(`verify --issuer @issuer ${scope} @a1`)).toBe('vehicle_revoked');
  expect(await run(`verify --issuer @issuer ${scope} @b1`)).toEqual(VALID);
  expect(await run('sync --issuer @issuer --device @b')).toEqual({ stopped: false });
  expect(await run(`revoke --issuer @issuer --attestation @b1 ${scope}`)).toEqual({ serial: 2 });
  expect(await run('sync --issuer @copy --device @b')).toBe('stale_revocation_list');
  expect(await run('sync --issuer @issuer --device @b')).toBe('vehicle_revoked');
  expect(await run(`create --device @b ${scope} --out @b2`)).toBe('vehicle_revoked');
});

it.each([
  ['create --device @none --service road --epoch 1 --out @x', 'not_found'],
  ['verify --issuer @none --service road --epoch 1 @x', 'not_found'],
  ['create --device @none --service road --out @x', 'usage'],
  ['create --device @none --service road --epoch -1 --out @x', 'usage'],
  ['create --device @none --one-off --out @x', 'usage'],
  ['join --issuer @none --device @car', 'bad_config'],
  ['join --device @none', 'usage'],
  ['revoke --issuer @none', 'usage'],
])('%s gives %s', async (line, code) => {
  expect(await shell().run(line)).toBe(code);
});

it('a car joins a server, and a verifier copies its public files', async () => {
  const { run, path } = shell();
  const [{ setting, operator, context, vehicle }, other] = [await testIssuer(), await testIssuer()];
  const joining = `join --server ${setting.url} --device @car --code ${await createInvitation(operator)}`;
  expect(await run(`${joining} --id ${other.setting.id}`)).toBe('wrong_issuer');
  expect((await run(`${joining} --id ${setting.id}`)).issuer).toBe(setting.id);

  await (await vehicle()).revoke();
  expect(await run(`fetch --server ${setting.url} --issuer @copy`)).toEqual({
    issuer: setting.id,
    serial: 1,
    entries: 1,
  });
  expect(await run(`fetch --server ${other.setting.url} --issuer @copy`)).toBe('wrong_issuer');
  const fetching = `fetch --server ${setting.url} --issuer @copy`;
  expect(await run(`${fetching} --id ${other.setting.id}`)).toBe('wrong_issuer');
  const later = (await secretIssuer(context)).signList(2, []);
  writeFileSync(path('copy/public/revocations.bin'), later);
  expect(await run(fetching)).toBe('stale_revocation_list');
  await run('create --device @car --service road --epoch 0 --out @file');
  expect(await run('verify --issuer @copy --service road --epoch 0 @file')).toEqual(VALID);

  const gate = vehicleGate(
    { store: context.store, now: Date.now },
    { issuer: setting, service: 'toll', period: 'month' },
  );
  await gate.admit(
    'a',
    await folderAttester(path('car'))(await gate.challenge('a'), 'toll', 'month'),
  );
  expect((await gate.challenge('a')).admitted).toBe(true);
});

it('the help states the limits', () => {
  let help = '';
  attestCommand()
    .configureOutput({ writeOut: (text) => (help += text) })
    .outputHelp();
  expect(help).toMatch(/unaudited.*TPM is software.*not for road safety.*linear algebra forges/s);
});

it('the demo shows new pseudonyms, one count for a cheat, and revoked cars refused', async () => {
  const { status, stdout } = await blindtab(['demo', 'attest', '--once']);
  expect(status).toBe(0);
  const all = (pattern) => [...stdout.matchAll(pattern)].map(([, found]) => found);
  expect(all(/counts (\d) vehicles/g)).toEqual(['4', '4', '4', '2', '2']);
  expect(new Set(all(/Car 1 +verified under attestation (\w+)/g)).size).toBe(3);
  // Across the change of epoch, only each car's first frame waits for its attestation.
  expect(stdout).toMatch(/new epoch.*\n +Frames in 2 s: 76 verified, 4 unverified, 0 refused/);
  expect(all(/refused: (\w+)/g)).toEqual(['replayed_frame', 'bad_signature', 'vehicle_revoked']);
  expect(stdout).toMatch(/Car 3 +unverified.*\n +Car 4 +silent/);
});
