// What the Activity screen shows. Times are milliseconds since 1970; lists are newest first.
import type { Bucket } from '../../protocol/bucket.ts';
import type { Layout, Profile } from '../../protocol/manifest.ts';

export type Reason = 'none' | 'interest' | 'search';

/** `first` is the device's first for the campaign. */
export type Occurrence = 'none' | 'repeat' | 'first';

/** An ad as a person would name it. Both texts are the advertiser's, and must stay text. */
export interface AdLabel {
  ad: string;
  headline: string;
  advertiser: string;
}

export interface SeenAd extends AdLabel {
  at: number;
  reason: Reason;
  clicked: boolean;
}

export interface WaitingEvent extends AdLabel {
  at: number;
  kind: 'view' | 'click' | 'conversion';
}

/** What one ballot says of one ad. */
export interface BallotLine extends AdLabel {
  views: number;
  firstView: boolean;
  reason: Reason;
  click: Occurrence;
  conversion: Occurrence;
}

export interface Fault {
  at: number;
  code: string;
  message: string;
}

/** `missing`: batches of its day and bucket were opened without it. A later one may yet have it. */
export type Inclusion =
  { state: 'waiting' | 'missing'; at: number } | { state: 'opened'; at: number; ballots: number };

export interface BallotRecord {
  /** SHA-256 of the bytes that left, which also names the ballot. */
  sha256: string;
  size: number;
  /** The first 512 of those bytes, in hex. */
  excerpt: string;
  sealedAt: number;
  manifest: string;
  day: number;
  bucket: Bucket;
  /** Its K, by which the trustees' lists name it. */
  key: string;
  lines: BallotLine[];
  state: 'sending' | 'accepted' | 'refused' | 'expired';
  /** The operator's signed receipt as JSON text, once it has been checked. */
  receipt: string | null;
  /** Why it was refused, or why the last try failed. */
  fault: Fault | null;
  /** Null until `checkBallot` is called. */
  inclusion: Inclusion | null;
}

export const REQUEST_PURPOSES = [
  'directory',
  'manifest',
  'keys',
  'catalog',
  'taxonomy',
  'mask',
  'pack',
  'enrolment',
  'tokens',
  'creatives',
  'ballot',
  'inclusion',
] as const;
export type RequestPurpose = (typeof REQUEST_PURPOSES)[number];

export interface RequestRecord {
  at: number;
  purpose: RequestPurpose;
  method: 'GET' | 'POST';
  url: string;
  sent: number;
  received: number;
  /** `ok`, an error code, or `started` if the browser closed before the reply. */
  outcome: string;
}

export interface FailedCreative {
  at: number;
  ad: string;
  /** The catalog that promised it. */
  catalog: string;
}

export interface NetworkState {
  manifest: string;
  firstDay: number;
  lastDay: number;
  profile: Profile;
  layout: Layout;
  minBatch: number;
  edition: number;
  /** The head of the catalog chain, for people to compare. */
  catalog: string;
  serial: number;
  /** When the chain last could not be followed from the catalog before, if ever. */
  chainBrokenAt: number | null;
  confirmedAt: number;
  /** Where the server places this device. */
  country: string | null;
  ads: number;
  cachedAds: number;
}

export interface Activity {
  seen: SeenAd[];
  waiting: WaitingEvent[];
  /** Events whose ad had no slot left. No ballot carries them. */
  dropped: WaitingEvent[];
  ballots: BallotRecord[];
  requests: RequestRecord[];
  failedCreatives: FailedCreative[];
  nextBallotAt: number | null;
  nextFetchAt: number | null;
  /** A request for creatives has been made, and its answer is not yet opened. */
  fetching: boolean;
  network: NetworkState | null;
  /** What last went wrong in the background, until a later try succeeds. */
  fault: Fault | null;
}
