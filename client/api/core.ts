// What the client needs of the core. WASM returns values; the addon's slow calls return promises.
import type { PirParams } from '../../protocol/catalog.ts';
import type { Rules } from '../../protocol/manifest.ts';
import type { SigningCore } from '../../protocol/signed.ts';

type Bytes = Uint8Array;
type Slow<T> = T | Promise<T>;

export interface Entry {
  slot: number;
  views: number;
  firstView: boolean;
  reason: string;
  click: string;
  conversion: string;
}

export interface PirShape {
  shards: number;
  groups: number;
  recordBytes: number;
  answerBytes: number;
  maskBytes: number;
}

export interface Core extends SigningCore {
  newSigningKey(): Bytes;

  ballotShape(rules: Rules): { keyBytes: number; padSlices: number };
  newPadSecret(): Bytes;
  padSlice(rules: Rules, keys: Bytes, secret: Bytes, index: number): Slow<Bytes>;
  sealBallot(
    rules: Rules,
    keys: Bytes,
    secret: Bytes,
    pad: Bytes,
    header: { manifestId: Bytes; day: number; bucket: number; binding: Bytes },
    entries: Entry[],
  ): Slow<Bytes>;

  requestDayTokens(days: number): Slow<{ state: Bytes; request: Bytes }>;
  finishDayTokens(
    publicKey: Bytes,
    manifestId: Bytes,
    firstDay: number,
    state: Bytes,
    reply: Bytes,
  ): Slow<{ day: number; ballot: Bytes; fetch: Bytes }[]>;

  pirShape(params: PirParams): PirShape;
  pirRequest(
    params: PirParams,
    catalogHash: Bytes,
    choices: Int32Array,
  ): Slow<{ request: Bytes; secret: Bytes }>;
  pirDecode(
    params: PirParams,
    secret: Bytes,
    choices: Int32Array,
    seeds: Bytes,
    masks: Bytes,
    answer: Bytes,
  ): Slow<(Bytes | null | undefined)[]>;
}
