// The background's half: every request, and all cryptography.
import type { Pins } from '../../protocol/network.ts';
import type { BallotRecord, Fault, Inclusion, Reason } from './activity.ts';
import type { Core } from './core.ts';
import type { Platform } from './platform.ts';

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

/** Checked files by hash. Simulated devices share one, so a file is held and parsed once. */
export type FileCache = Map<string, Promise<unknown>>;

export interface BackgroundOptions extends Platform {
  core: Core;
  fetch: Fetch;
  pins: Pins;
  /** False for a device that shows no ad and so fetches no creative. */
  creatives?: boolean;
  /** False makes each pad as its ballot is sealed, so that an idle device stores none. */
  precompute?: boolean;
  sharedFiles?: FileCache;
}

/** An event that goes straight into the queue: no cap, implied view or attribution applies. */
export interface RawEvent {
  ad: string;
  kind: 'view' | 'click' | 'conversion';
  first?: boolean;
  reason?: Reason;
}

/** `already`: today's token is spent. `off`: there is no consent. */
export type Outcome = { state: 'done' | 'already' | 'off' } | { state: 'failed'; fault: Fault };

/** Calls run one after another. A refusal or a lost connection is a result, not an exception. */
export interface Background {
  /**
   * Does what is due. Call it at start, after consent or settings change, and at `nextAt`, which is
   * on the client's clock and null without consent. Calling it early sends nothing.
   */
  tick(): Promise<{ nextAt: number | null }>;
  /** Seals today's ballot ahead of its time, and sends every ballot that waits. */
  sendNow(): Promise<Outcome & { ballot?: BallotRecord }>;
  /** Reads the directory, and fetches today's creatives ahead of their time. */
  fetchNow(): Promise<Outcome>;
  /** Looks for a ballot, named by its `sha256`, in the lists that the trustees signed. */
  checkBallot(sha256: string): Promise<Inclusion>;

  /** Throws `forbidden` without consent. */
  enqueue(events: readonly RawEvent[]): Promise<void>;
  /** True when no event and no sealed ballot waits. */
  queueIsEmpty(): Promise<boolean>;
}
