// Asks one replica set of PIR servers for an answer, and the next if that one cannot give it.
import { type ErrorCode, Refusal } from '../../protocol/errors.ts';
import { PIR_ROUTES } from '../../protocol/pir.ts';
import { remote } from '../../protocol/remote.ts';
import type { Context } from '../context.ts';

const ANSWER_TIMEOUT_MS = 60_000;
const RETRY_SECONDS = 2;

/** Faults of the request itself, which no other set would answer either. */
const SENDERS_FAULT: readonly ErrorCode[] = ['bad_length', 'bad_encoding', 'unknown_version'];

export class PirServers {
  readonly #context: Context;
  #turn = 0;

  constructor(context: Context) {
    this.#context = context;
  }

  async answer(request: Uint8Array, answerBytes: number): Promise<Uint8Array> {
    const { config, log } = this.#context;
    const sets = config.delivery.pirServers;
    const first = this.#turn++ % Math.max(sets.length, 1);
    let refusal = new Refusal('not_ready', 'no PIR server can answer yet', RETRY_SECONDS);
    const ask = (url: string): Promise<Uint8Array> =>
      remote(fetch, url, { timeoutMs: ANSWER_TIMEOUT_MS }).bytes(
        PIR_ROUTES.answers,
        answerBytes,
        request,
      );
    for (const set of [...sets.slice(first), ...sets.slice(0, first)]) {
      try {
        const answer = Buffer.concat(await Promise.all(set.map(ask)));
        if (answer.length === answerBytes) return answer;
        log.error({ set }, 'these PIR servers do not hold each part exactly once');
      } catch (error) {
        if (!(error instanceof Refusal) || ['unreachable', 'bad_reply'].includes(error.code)) {
          log.warn({ set, cause: (error as Error).message }, 'a PIR server did not answer');
        } else if (SENDERS_FAULT.includes(error.code)) {
          throw error;
        } else if (error.code === 'busy') {
          refusal = new Refusal('busy', error.message, error.retryAfter ?? RETRY_SECONDS);
        }
        // The caller found the catalog current, so a PIR server that calls it stale is behind.
      }
    }
    throw refusal;
  }
}
