// The toll core in the project's terms. The addon and the WASM module both fit behind it.
// Times are Unix seconds. docs/toll-protocol.md has the formats.
// biome-ignore lint/style/noRestrictedImports: it takes types alone, and the core is passed in.
import type * as bindings from '#core/wasm-toll.js';
import type { SigningCore } from '../signed.ts';

export type Checked = bindings.Checked;
export type FrameInfo = bindings.FrameInfo;
export type IssuerKey = bindings.IssuerKey;
export type RefundCheck = bindings.RefundCheck;

/** The most tokens in one request, and the most frames or refund items in one check. */
export const MAX_BATCH = 1000;

/** One entry of the key directory. Its tokens are good from `notBefore` until `notAfter`. */
export interface Key {
  readonly scheme: string;
  readonly suite: string;
  readonly publicKey: Uint8Array;
  readonly priceClass: string;
  /** Of one token, in millionths. */
  readonly price: number;
  readonly notBefore: number;
  readonly notAfter: number;
}

/** A token is named by its holder, its key and an index, which in `timed` is the slot. */
export interface Holder {
  readonly seed: Uint8Array;
  readonly account: string;
}

export interface HeldToken {
  index: number;
  proof: Uint8Array;
}

export interface Position {
  lat: number;
  lon: number;
}

/** Some bytes, with the clock, position and price class of the gantry that heard them. */
export interface Hearing {
  frame: Uint8Array;
  time: number;
  position: Position;
  priceClass: string;
}

export type Conflict = 'none' | 'two_slots' | 'too_far';

type Bytes = Uint8Array;

export interface TollCore extends SigningCore {
  newSigningKey(): Bytes;
  /** Throws `bad_key` for malformed terms or a malformed public key. */
  keyId(key: Key): Bytes;
  slotSeconds(scheme: string): number;

  /** The same call always gives the same bytes, so a pending request is just its range. */
  requestTokens(key: Key, holder: Holder, first: number, count: number): Bytes;
  /** Each token's proof, which is all that a wallet stores of it. Throws `bad_proof`. */
  finishTokens(key: Key, holder: Holder, first: number, count: number, reply: Bytes): Bytes[];
  tokenIds(key: Key, holder: Holder, first: number, count: number): Bytes[];
  makeFrame(
    key: Key,
    holder: Holder,
    index: number,
    proof: Bytes,
    time: number,
    at: Position,
  ): Bytes;
  /** Sorted by id. Pass all of a key's unused tokens at once, and only then cut them up. */
  refundItems(key: Key, holder: Holder, tokens: readonly HeldToken[]): Bytes[];

  requestCount(key: Key, request: Bytes): number;
  newCurveKey(suite: string): IssuerKey;
  signRequest(key: Key, secret: Bytes, account: string, request: Bytes): bindings.SignedRequest;
  rsaRequest(key: Key, account: string, request: Bytes): bindings.RsaRequest;
  rsaReply(key: Key, inputs: Bytes[], signatures: Bytes[]): Bytes;
  /** Only `voprf` needs the secret, here and in `checkFrames`. */
  checkRefund(key: Key, secret: Bytes | undefined, account: string, items: Bytes[]): RefundCheck[];
  checkRefundEvidence(key: Key, account: string, item: Bytes, frame: Bytes): boolean;

  frameKeyId(frame: Bytes): Bytes;
  /** Checks neither the signature nor the proof. */
  readFrame(key: Key, frame: Bytes): FrameInfo;
  /** A bad frame gets a verdict; it never throws. */
  checkFrames(key: Key, secret: Bytes | undefined, hearings: readonly Hearing[]): Checked[];
  /** Every check but the token's proof. */
  screenFrames(key: Key, hearings: readonly Hearing[]): Checked[];
  /** For frames that have been checked. */
  conflict(key: Key, first: Bytes, second: Bytes): Conflict;
  /** For frames from anywhere. Throws `bad_frame` unless both are signed. */
  checkEvidence(key: Key, first: Bytes, second: Bytes): Conflict;
  packFrame(key: Key, frame: Bytes): Bytes;
  /** The stored frame in full, unless it is another token's. */
  unpackFrame(key: Key, packed: Bytes, later: Bytes): Bytes | undefined;
  unpackRefunded(key: Key, packed: Bytes, account: string, item: Bytes): Bytes | undefined;
}

/** Makes the core's twin of an object once, and lets it go with the object. */
function twins<From extends object, To>(make: (from: From) => To): (from: From) => To {
  const made = new WeakMap<From, To>();
  return (from) => {
    const twin = made.get(from) ?? make(from);
    made.set(from, twin);
    return twin;
  };
}

export function tollCore(raw: bindings.Core): TollCore {
  const keyOf = twins(
    ({ scheme, suite, publicKey, priceClass, price, notBefore, notAfter }: Key): bindings.TollKey =>
      new raw.TollKey(scheme, suite, publicKey, priceClass, price, notBefore, notAfter),
  );
  const holderOf = twins(
    ({ seed, account }: Holder): bindings.TollHolder => new raw.TollHolder(seed, account),
  );

  function check(
    key: Key,
    prove: boolean,
    hearings: readonly Hearing[],
    secret?: Bytes,
  ): Checked[] {
    const gantries = hearings.flatMap(({ time, position }) => [time, position.lat, position.lon]);
    const frames = hearings.map(({ frame }) => frame);
    const classes = hearings.map(({ priceClass }) => priceClass);
    return raw.checkFrames(keyOf(key), prove, secret, frames, Float64Array.from(gantries), classes);
  }

  return {
    sha256: raw.sha256,
    newSigningKey: raw.newSigningKey,
    signingPublicKey: raw.signingPublicKey,
    sign: raw.sign,
    verifySignature: raw.verifySignature,
    keyId: (key) => keyOf(key).checkedId(),
    slotSeconds: raw.slotSeconds,

    requestTokens: (key, holder, ...range) => holderOf(holder).request(keyOf(key), ...range),
    finishTokens: (key, holder, ...rest) => holderOf(holder).finish(keyOf(key), ...rest),
    tokenIds: (key, holder, ...range) => holderOf(holder).ids(keyOf(key), ...range),
    makeFrame: (key, holder, index, proof, time, { lat, lon }) =>
      holderOf(holder).frame(keyOf(key), index, proof, time, lat, lon),
    refundItems: (key, holder, tokens) =>
      holderOf(holder).refund(
        keyOf(key),
        Float64Array.from(tokens, ({ index }) => index),
        tokens.map(({ proof }) => proof),
      ),

    requestCount: (key, request) => raw.requestCount(keyOf(key), request),
    newCurveKey: raw.newCurveKey,
    signRequest: (key, ...rest) => raw.signRequest(keyOf(key), ...rest),
    rsaRequest: (key, ...rest) => raw.rsaRequest(keyOf(key), ...rest),
    rsaReply: (key, ...rest) => raw.rsaReply(keyOf(key), ...rest),
    checkRefund: (key, ...rest) => raw.checkRefund(keyOf(key), ...rest),
    checkRefundEvidence: (key, ...rest) => raw.checkRefundEvidence(keyOf(key), ...rest),

    frameKeyId: raw.frameKeyId,
    readFrame: (key, frame) => raw.readFrame(keyOf(key), frame),
    checkFrames: (key, secret, hearings) => check(key, true, hearings, secret),
    screenFrames: (key, hearings) => check(key, false, hearings),
    conflict: (key, ...frames) => raw.conflict(keyOf(key), ...frames) as Conflict,
    checkEvidence: (key, ...frames) => raw.checkEvidence(keyOf(key), ...frames) as Conflict,
    packFrame: (key, frame) => raw.packFrame(keyOf(key), frame),
    unpackFrame: (key, ...rest) => raw.unpackFrame(keyOf(key), ...rest) ?? undefined,
    unpackRefunded: (key, ...rest) => raw.unpackRefunded(keyOf(key), ...rest) ?? undefined,
  };
}
