// The nonces of this replica's open withdrawals. They exist nowhere else, and each is taken once.
import { LRUCache } from 'lru-cache';
import type { SigningSession } from '#core/cash.js';
import { SESSION_MS } from '../../../protocol/cash/messages.ts';

const MAX_ROUNDS = 20_000;

export interface Round {
  sid: string;
  /** By kid. */
  sessions: ReadonlyMap<string, SigningSession>;
}

export interface Nonces {
  /** Erases the account's earlier round. */
  keep(account: string, round: Round): void;
  /** Gives `use` the round if it is here, and erases it whatever happens. */
  take<T>(account: string, sid: string, use: (round: Round) => T): T | undefined;
}

export function holdNonces(): Nonces {
  const rounds = new LRUCache<string, Round>({
    max: MAX_ROUNDS,
    // The store decides when a session ends. This only clears away what was abandoned.
    ttl: 2 * SESSION_MS,
    ttlAutopurge: true,
    dispose({ sessions }) {
      for (const session of sessions.values()) session.erase();
    },
  });
  return {
    keep: (account, round) => void rounds.set(account, round),
    take(account, sid, use) {
      const round = rounds.get(account);
      if (round?.sid !== sid) return undefined;
      try {
        return use(round);
      } finally {
        rounds.delete(account);
      }
    },
  };
}
