// Ballots that the operator keeps so that an auditor can recheck every proof and sum.
//
// A ballot is written before its commit, so no counted one can be missing. It gets its lasting name
// only once accepted, because another ballot with the same tag may be the one that counts.
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { sha256 } from '#core/node.js';
import { writePrivateFile } from '../../host/files.ts';
import { fromHex, toHex } from '../../protocol/bytes.ts';
import type { Context } from '../context.ts';
import type { Store } from '../store/open.ts';
import { tagOfBallot } from '../store/open-batches.ts';
import { findTies, type TokenId } from '../store/tokens.ts';

export function keptBallotPath(dir: string, manifest: string, tag: Uint8Array): string {
  return join(dir, manifest, `${toHex(sha256(tag))}.ballot`);
}

const DRAFT_NAME = /^([0-9a-f]{64})\.(\d+)\.([0-9a-f]{64})$/;

export class KeptBallots {
  readonly #store: Store;
  readonly #dir: string;
  readonly #drafts: string;

  private constructor(store: Store, dir: string) {
    this.#store = store;
    this.#dir = dir;
    this.#drafts = join(dir, 'pending');
  }

  /** Null unless the operator keeps ballots. */
  static of({ dir, config, store }: Context): KeptBallots | null {
    const { keepBallots } = config.ingest;
    return keepBallots ? new KeptBallots(store, resolve(dir, keepBallots)) : null;
  }

  /** A token is tied to one upload, so its name is that upload's alone. */
  #draftPath({ manifest, day, nonce }: TokenId): string {
    return join(this.#drafts, `${manifest}.${day}.${toHex(nonce)}`);
  }

  async draft(token: TokenId, ballot: Uint8Array): Promise<void> {
    await mkdir(this.#drafts, { recursive: true, mode: 0o700 });
    await writePrivateFile(this.#draftPath(token), ballot);
  }

  /** Keeps or drops a token's draft, if it has one and its verdict is stored. */
  async settle(token: TokenId): Promise<void> {
    const [tie] = await findTies(this.#store, token, [token.nonce]);
    if (!tie?.verdict) return;
    const draft = this.#draftPath(token);
    if (tie.verdict !== 'accepted') return rm(draft, { force: true });
    const tag = await tagOfBallot(this.#store, token.manifest, fromHex(tie.detail ?? ''));
    const path = keptBallotPath(this.#dir, token.manifest, tag);
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await rename(draft, path).catch(unlessMissing);
  }

  /** Settles what a crash left between a commit and its receipts. */
  async recover(): Promise<void> {
    for (const name of (await readdir(this.#drafts).catch(unlessMissing)) ?? []) {
      const [, manifest, day, nonce] = DRAFT_NAME.exec(name) ?? [];
      if (manifest && nonce)
        await this.settle({ manifest, day: Number(day), nonce: fromHex(nonce) });
    }
  }
}

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}
