// Toll tokens: VOPRF beside Brave's crate, RSA signing beside Node's, and a month in each suite.
import { constants, createPrivateKey, privateDecrypt, randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import * as wasm from '#core/wasm-toll.js';
import { tollCore } from '../../protocol/toll/core.ts';
import { core } from '../../server/modules/toll/core.ts';
import { runNative } from '../native.ts';
import { type Issuer, newIssuer, timed } from '../toll/issuer.ts';
import { month } from '../toll/month.ts';

const SUITES = ['voprf', 'bls', 'rsa2048', 'rsa3072'];
const BATCH = 100;
const ROUNDS = 9;
/** On its authors' machine of 2011. */
const PAPER_MONTH_SECONDS = 16;

/** Milliseconds a token, for the whole signer and for the bare private operation, in turns. */
async function rsaSigning({
  key,
  secret,
  signer,
}: Issuer): Promise<{ ours: number; node: number }> {
  const request = core.requestTokens(key, { seed: randomBytes(32), account: 'A' }, 0, BATCH);
  const { inputs } = core.rsaRequest(key, 'A', request);
  const bare = {
    key: createPrivateKey({ key: Buffer.from(secret), format: 'der', type: 'pkcs8' }),
    padding: constants.RSA_NO_PADDING,
  };
  const best = { ours: Infinity, node: Infinity };
  for (let round = 0; round < ROUNDS; round++) {
    const [, ours] = await timed(() => signer.sign('A', request));
    const [, node] = await timed(() => inputs.map((input) => privateDecrypt(bare, input)));
    best.ours = Math.min(best.ours, ours / BATCH);
    best.node = Math.min(best.node, node / BATCH);
  }
  return best;
}

export async function run(): Promise<Record<string, unknown>> {
  const figures = runNative<Record<string, number> & { sign_ms: number }>('toll', 'toll');
  const module = readFileSync(new URL('../../dist/core/wasm-toll_bg.wasm', import.meta.url));
  wasm.initSync({ module });

  for (const suite of SUITES) {
    const issuer = await newIssuer(suite);
    if (suite.startsWith('rsa')) {
      const { ours, node } = await rsaSigning(issuer);
      figures[`${suite}_sign_vs_node`] = ours / node;
      figures[`${suite}_sign_ms`] = ours;
      figures[`${suite}_node_ms`] = node;
      figures[`sign_vs_node_${suite}`] = figures.sign_ms / node;
    }
    const { operatorMs, walletMs, bytes } = await month(issuer, [core, tollCore(wasm)]);
    const [nativeMs = Number.NaN, wasmMs = Number.NaN] = walletMs;
    figures[`${suite}_month_s`] = (operatorMs + nativeMs) / 1000;
    figures[`${suite}_month_operator_s`] = operatorMs / 1000;
    figures[`${suite}_month_wallet_s`] = nativeMs / 1000;
    figures[`${suite}_month_wasm_wallet_s`] = wasmMs / 1000;
    figures[`${suite}_month_kb`] = bytes / 1000;
  }
  return { ...figures, paper_month_s: PAPER_MONTH_SECONDS };
}
