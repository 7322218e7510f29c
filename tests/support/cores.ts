// Both builds of the core, and the frozen vectors that they and the Rust crates must agree on.
import { readFileSync } from 'node:fs';
import * as wasm from '#core/wasm.js';

export * as addon from '#core/node.js';
export { wasm };

wasm.initSync({ module: readFileSync(new URL('../../dist/core/wasm_bg.wasm', import.meta.url)) });

/** The contents of wasm-core/vectors/NAME.json. */
export function readVector(name: string) {
  const path = new URL(`../../wasm-core/vectors/${name}.json`, import.meta.url);
  return JSON.parse(readFileSync(path, 'utf8'));
}

export const fromHex = (hex: string) => Uint8Array.from(Buffer.from(hex, 'hex'));
