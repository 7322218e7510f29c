// Decides of each photo whether its car paid. Any doubt counts for the driver.
import { groupBy } from '../../../../host/group-by.ts';
import type { Exhibit } from '../../../../protocol/toll/cases.ts';
import { MAX_PASSAGE_FRAMES } from '../../../../protocol/toll/gantry.ts';
import type { GantryRow } from '../../../store/toll/gantries.ts';
import type { Source } from './sheet.ts';

/** A frame pays for a photo that was taken within this many seconds. */
const WINDOW_SECONDS = 5;
/** A working receiver logs a row twice in this time. */
const LONGEST_GAP_SECONDS = 60;

export interface Photo {
  source: Source;
  time: number;
  gantry: GantryRow;
  /** Empty if the camera could not read it. */
  plate: string;
  confidence: number;
}

export interface HeardRow {
  time: number;
  gantry: GantryRow;
  /** In base64, or empty. */
  frame: string;
}

/** Whose a plate is, from one second until another. */
export interface Keeper {
  plate: string;
  account: string;
  from: number;
  until: number;
}

export interface Evidence {
  photos: Photo[];
  heard: HeardRow[];
  /** What could be made of each bad row of the receivers' logs. */
  unread: { time: number | undefined; gantry: GantryRow | undefined }[];
  keepers: Keeper[];
  /** The plate of each bad row of the register. */
  unreadPlates: (string | undefined)[];
}

/** A row of a receiver's log, with its frame checked. */
export interface Heard {
  time: number;
  gantry: GantryRow;
  /** Whose token it is, if the frame is sound. */
  account?: string | undefined;
  /** The evidence, if it contradicts the token's first frame. */
  conflict?: Exhibit[] | undefined;
  isRevoked?: boolean;
  /** Whose token it is and how far its time is from the row's, if that is its only fault. */
  mistimed?: { account: string | undefined; seconds: number } | undefined;
}

export const OUTCOMES = ['paid', 'unpaid', 'conflict', 'unknown_plate', 'review'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface Match {
  outcome: Outcome;
  reason: string;
  account: string | null;
  exhibits?: Exhibit[];
  /** Other or mended files may settle it, so it gets no case yet. */
  isPending?: true;
}

export interface Background {
  heard: Heard[];
  /** The account that each plate is registered to now. The register's rows go before it. */
  registered: ReadonlyMap<string, string>;
  /** The accounts whose plate has moved to another. Nothing records which plate, or when. */
  plateless: ReadonlySet<string>;
  /** Why photos of this time and place cannot be reconciled, if they cannot. */
  obstacle(photo: Photo): string | undefined;
  minConfidence: number;
}

export function matcher(evidence: Evidence, background: Background): (photo: Photo) => Match {
  const logs = groupBy(background.heard.toSorted(byTime), ({ gantry }) => gantry.name);
  const keepers = groupBy(evidence.keepers, ({ plate }) => plate);
  const unreadPlates = new Set(evidence.unreadPlates);
  const unread = new Set(evidence.unread.map(({ gantry, time }) => `${gantry?.name} ${time}`));

  function accountsOf({ plate, time }: Photo): string[] {
    const listed = keepers.get(plate)?.filter(({ from, until }) => from <= time && time < until);
    const accounts = listed?.map(({ account }) => account) ?? [background.registered.get(plate)];
    return [...new Set(accounts)].filter((account) => account !== undefined);
  }

  /** A bad row may be of any gantry or any time that it does not rule out. */
  function mayHidePayment({ gantry, time }: Photo): boolean {
    const near = Array.from(
      { length: 2 * WINDOW_SECONDS + 1 },
      (_, i) => time - WINDOW_SECONDS + i,
    );
    return [undefined, ...near].some(
      (when) => unread.has(`${gantry.name} ${when}`) || unread.has(`undefined ${when}`),
    );
  }

  return (photo) => {
    const { time, plate } = photo;
    const accounts = accountsOf(photo);
    const [account = null] = accounts.length === 1 ? accounts : [];
    const review = (reason: string): Match => ({ outcome: 'review', reason, account });
    const pending = (reason: string): Match => ({ ...review(reason), isPending: true });

    const obstacle = background.obstacle(photo);
    if (obstacle) return pending(obstacle);
    const log = logs.get(photo.gantry.name) ?? [];
    const near = log.slice(
      firstAt(log, time - WINDOW_SECONDS),
      firstAt(log, time + WINDOW_SECONDS + 1),
    );
    const own = near.filter((row) => row.account && accounts.includes(row.account));
    if (own.some(({ conflict }) => !conflict)) return { outcome: 'paid', reason: '', account };

    if (!plate) return review('the camera read no plate');
    if (unreadPlates.has(plate) || unreadPlates.has(undefined)) {
      return pending('a bad row of the register may be about this plate');
    }
    if (mayHidePayment(photo)) return pending("a bad row of the receiver's log may be its payment");
    const [before, after] = [log[firstAt(log, time + 1) - 1], log[firstAt(log, time)]];
    if (!before || !after) return pending("the receiver's log does not cover this time");
    if (photo.confidence < background.minConfidence)
      return review('the camera is unsure of the plate');
    if (accounts.length > 1) return review('the register gives the plate to several accounts');
    if (!account) return { outcome: 'unknown_plate', reason: 'no account had the plate', account };

    const exhibits = own[0]?.conflict;
    if (exhibits)
      return { outcome: 'conflict', reason: 'its token was used before', account, exhibits };
    const gap = after.time - before.time;
    if (gap > LONGEST_GAP_SECONDS) return review(`the receiver logged nothing for ${gap} s`);
    if (near.some(({ isRevoked }) => isRevoked))
      return review('a token under a revoked key was heard');
    const mistimed = near.find((row) => row.mistimed?.account === account)?.mistimed;
    if (mistimed) return review(`its token's time is ${mistimed.seconds} s off the receiver's`);
    if (near.some((row, at) => near[at + MAX_PASSAGE_FRAMES - 1]?.time === row.time))
      return review('the receiver was flooded');
    if (!keepers.has(plate) && near.some((row) => background.plateless.has(row.account ?? '')))
      return review('an account that has lost its plate paid then, and may have had this one');
    return {
      outcome: 'unpaid',
      reason: `no token of the account was heard within ${WINDOW_SECONDS} s`,
      account,
    };
  };
}

export function byTime(one: { time: number }, other: { time: number }): number {
  return one.time - other.time;
}

/** The index of the first row at or after `time`. */
function firstAt(log: readonly Heard[], time: number): number {
  let [low, high] = [0, log.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((log[middle] as Heard).time < time) low = middle + 1;
    else high = middle;
  }
  return low;
}
