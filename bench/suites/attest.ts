// Attestation: each operation natively and in WASM, beside FN-DSA-512 and the paper's figures.
import { readFileSync } from 'node:fs';
import * as addon from '#core/attest.js';
import * as wasm from '#core/wasm-attest.js';
import { measureLoad, NEIGHBOURS, REVOKED_KEYS, recordTraffic } from '../attest/neighbours.ts';
import { means } from '../attest/timing.ts';
import { NO_NONCE, newWorld } from '../attest/world.ts';
import { runNative } from '../native.ts';

/**
 * The paper's times are quoted: SageMath on a laptop, at its insecure parameters. Its Verify takes
 * an attestation and a message together, and it has no Link. `batch` runs are timed as one.
 */
const OPERATIONS = {
  setup: { paperMs: 43, rounds: 10, batch: 1 },
  join: { paperMs: 72_050, rounds: 20, batch: 1 },
  create: { paperMs: 5110, rounds: 150, batch: 1 },
  verify: { paperMs: 680, rounds: 60, batch: 1 },
  sign: { paperMs: 87, rounds: 10, batch: 10 },
  verify_frame: { paperMs: 680, rounds: 10, batch: 100 },
  link: { paperMs: null, rounds: 10, batch: 100 },
  revoke: { paperMs: 2770, rounds: 10, batch: 1 },
};
type Operation = keyof typeof OPERATIONS;

function operationsOf(core: wasm.Core): Record<Operation, () => unknown> {
  const { issuer, key, list, join } = newWorld(core);
  const { tpm, member } = join();
  const basename = core.epochBasename('road', 0);
  const attestation = member.create(tpm, basename, NO_NONCE).attestation();
  const pseudonym = new core.Verifier(key, list, basename).verify(attestation, NO_NONCE);

  const sender = join();
  const session = sender.member.create(sender.tpm, basename, NO_NONCE);
  const sign = (): Uint8Array => session.sign(sender.tpm, 0, new Uint8Array(300));
  const { rounds, batch } = OPERATIONS.verify_frame;
  const frames = Array.from({ length: (rounds + 2) * batch }, sign).reverse();
  const receiver = new core.Receiver(key, list, basename, 0, 1, 0);
  receiver.admit(session.attestation());

  return {
    setup: () => core.newIssuerSecret(),
    join,
    create: () => member.create(tpm, basename, NO_NONCE).attestation(),
    verify: () => new core.Verifier(key, list, basename).verify(attestation, NO_NONCE),
    sign,
    verify_frame: () => receiver.check(frames.pop() ?? new Uint8Array(), 0),
    link: () => core.linked(pseudonym, pseudonym),
    revoke: () => issuer.signList(1, [core.keyRevocation(tpm.storage())]),
  };
}

function sizes(): Record<string, number> {
  const { issuer, join } = newWorld(addon);
  const { tpm, member, credential } = join();
  const session = member.create(tpm, addon.epochBasename('road', 0), NO_NONCE);
  return {
    attestation_bytes: session.attestation().length,
    attestation_paper_bytes: 431_254,
    frame_overhead_bytes: session.sign(tpm, 0, new Uint8Array()).length,
    frame_overhead_paper_bytes: 25_000,
    credential_bytes: credential.length,
    credential_paper_bytes: 44_142,
    issuer_key_bytes: issuer.publicKey().length,
  };
}

export async function run(): Promise<Record<string, unknown>> {
  const beside = runNative('attest', 'attest');
  wasm.initSync({
    module: readFileSync(new URL('../../dist/core/wasm-attest_bg.wasm', import.meta.url)),
  });

  const builds = [addon, wasm].map(operationsOf);
  const times: Record<string, number> = {};
  for (const [name, { paperMs, rounds, batch }] of Object.entries(OPERATIONS)) {
    const jobs = builds.map(
      (build) => () => Array.from({ length: batch }, build[name as Operation]),
    );
    const [native = 0, inWasm = 0] = (await means(rounds, jobs)).map((ms) => ms / batch);
    Object.assign(
      times,
      { [`${name}_ms`]: native, [`${name}_wasm_ms`]: inWasm },
      paperMs && { [`${name}_paper_ms`]: paperMs },
    );
  }
  const ratioOf = (name: Operation): number =>
    (times[`${name}_wasm_ms`] ?? 0) / (times[`${name}_ms`] ?? 0);

  const traffic = recordTraffic(addon);
  const load = async (prefix: string, core: wasm.Core): Promise<object> =>
    Object.fromEntries(
      Object.entries(await measureLoad(core, traffic)).map(([name, value]) => [
        `${prefix}_${name}`,
        value,
      ]),
    );

  return {
    ...times,
    ...beside,
    wasm_vs_native: Math.max(ratioOf('create'), ratioOf('verify')),
    create_wasm_vs_native: ratioOf('create'),
    verify_wasm_vs_native: ratioOf('verify'),
    ...sizes(),
    neighbours: NEIGHBOURS,
    revoked_keys: REVOKED_KEYS,
    ...(await load('neighbours', addon)),
    ...(await load('neighbours_wasm', wasm)),
  };
}
