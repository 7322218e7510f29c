// From a whole upload to its stored verdict: tie the token, verify off the event loop, commit.
import { LRUCache } from 'lru-cache';
import * as core from '#core/node.js';
import { fromHex, toHex } from '../../protocol/bytes.ts';
import { isErrorCode } from '../../protocol/errors.ts';
import { dayOf } from '../../protocol/time.ts';
import type { Context } from '../context.ts';
import { getFile } from '../store/files.ts';
import type { Epoch } from '../store/manifests.ts';
import { type Lane, laneName } from '../store/open-batches.ts';
import { findTies, type Tie, tieTokens, type Verdict } from '../store/tokens.ts';
import { commitGroup, type Tied, type Valid, type VerifiedGroup } from './commit.ts';
import { KeptBallots } from './kept.ts';
import { GroupQueue } from './queue.ts';

const KEY_BYTES = 32;

const TOKEN_SPENT: Verdict = {
  verdict: 'token_spent',
  detail: 'this token came with another ballot first',
};

export interface Submission extends Tied {
  epoch: Epoch;
  lane: Lane;
  ballot: Uint8Array;
}

export class Ingest {
  readonly #context: Context;
  readonly #kept: KeptBallots | null;
  readonly #queue: GroupQueue<Submission, Verdict>;
  readonly #verifiers: LRUCache<string, core.BallotVerifier, Epoch>;

  constructor(context: Context) {
    this.#context = context;
    this.#kept = KeptBallots.of(context);
    const recovered = this.#kept
      ?.recover()
      .catch((err) => context.log.error({ err }, 'cannot settle the kept ballots'));
    context.closers.push(async () => recovered);
    this.#queue = new GroupQueue(context.config.ingest.gatherMs, (group) => this.#judge(group));
    // With one-day epochs, today's and the seven in their grace all take ballots.
    this.#verifiers = new LRUCache({
      max: 8,
      ignoreFetchAbort: true,
      async fetchMethod(id, _stale, { context: { manifest } }) {
        const keys = await getFile(context.store, manifest.keys);
        return core.BallotVerifier.load(manifest.rules, fromHex(id), keys);
      },
    });
  }

  /** Resolves once the verdict is on disk. The caller submits a token only once at a time. */
  async submit(submission: Submission): Promise<Verdict> {
    const { lane, nonce } = submission;
    const [tie] = await findTies(this.#context.store, lane, [nonce]);
    const verdict =
      standingVerdict(submission, tie) ?? (await this.#queue.push(laneName(lane), submission));
    await this.#kept?.settle({ ...lane, nonce });
    return verdict;
  }

  async #judge(group: Submission[]): Promise<Verdict[]> {
    const { store, now } = this.#context;
    const [first] = group;
    if (!first) return [];
    // Tied before any work is done, so a token buys one verification even if this process dies.
    const ties = byNonce(await tieTokens(store, first.lane, group));
    const verdictOf = (submission: Submission): Verdict | null =>
      standingVerdict(submission, ties.get(toHex(submission.nonce)));

    const unjudged = group.filter((submission) => !verdictOf(submission));
    if (unjudged.length > 0) {
      const verified = await this.#verify(first, unjudged);
      await Promise.all(
        verified.valid.map(({ nonce, ballot }) =>
          this.#kept?.draft({ ...first.lane, nonce }, ballot),
        ),
      );
      for (const tie of await commitGroup(store, verified, dayOf(now()))) {
        ties.set(toHex(tie.nonce), tie);
      }
    }
    return group.map((submission) => {
      const verdict = verdictOf(submission);
      if (!verdict) throw new Error('a ballot left its group with no verdict');
      return verdict;
    });
  }

  async #verify({ epoch, lane }: Submission, group: Submission[]): Promise<VerifiedGroup> {
    const verifier = await this.#verifiers.forceFetch(epoch.id, { context: epoch });
    const { verdicts, sum } = await verifier.verify(group.map(({ ballot }) => ballot));
    const valid: Valid[] = [];
    const refused: VerifiedGroup['refused'] = [];
    for (const [index, { nonce, upload, ballot }] of group.entries()) {
      const { tag, code, message } = verdicts[index] ?? {};
      if (tag) {
        valid.push({ nonce, upload, ballot, tag, key: tag.subarray(0, KEY_BYTES) });
      } else {
        const verdict = isErrorCode(code) ? code : 'bad_proof';
        refused.push({ nonce, upload, verdict, detail: message ?? 'the ballot does not verify' });
      }
    }
    return { lane, rules: epoch.manifest.rules, valid, sum, refused };
  }
}

function byNonce(ties: Tie[]): Map<string, Tie> {
  return new Map(ties.map((tie) => [toHex(tie.nonce), tie]));
}

/** What an upload gets without being verified, if its token's tie already settles that. */
function standingVerdict({ upload }: Tied, tie: Tie | undefined): Verdict | null {
  if (!tie) return null;
  if (Buffer.compare(tie.upload, upload) !== 0) return TOKEN_SPENT;
  return tie.verdict && { verdict: tie.verdict, detail: tie.detail ?? '' };
}
