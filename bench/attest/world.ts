// An issuer and its cars, straight on one build of the core.
import type { Core, Issuer, IssuerKey, Member, RevocationList, Tpm } from '#core/wasm-attest.js';

export const NO_NONCE = new Uint8Array();

export interface Joined {
  tpm: Tpm;
  member: Member;
  credential: Uint8Array;
}

export interface World {
  issuer: Issuer;
  key: IssuerKey;
  list: RevocationList;
  /** Both sides of a Join. */
  join(): Joined;
}

export function newWorld(core: Core): World {
  const issuer = new core.Issuer(core.newIssuerSecret());
  const key = new core.IssuerKey(issuer.publicKey());
  const list = new core.RevocationList(key, issuer.signList(0, []));
  function join(): Joined {
    const tpm = new core.Tpm();
    const request = core.requestJoin(tpm, key, new Uint8Array(32));
    const credential = issuer.certify(new core.CheckedJoin(key, list, request));
    return { tpm, member: new core.Member(tpm, key, credential), credential };
  }
  return { issuer, key, list, join };
}
