// The tab's half: it needs no core and makes no request. A private window must not call it.
import type { Creative } from '../../protocol/creative.ts';
import type { Activity, Reason } from './activity.ts';
import type { Platform } from './platform.ts';

export interface TabOptions extends Platform {
  /** The defaults are 4 ads an hour, a minute apart. */
  pace?: { perHour: number; gapMs: number };
}

export type Consent = 'unasked' | 'yes' | 'no';

export interface Settings {
  /** 1 to 100; the default is 20. */
  adsPerDay: number;
  /** No ad shows and nothing is learned before this time. Ballots keep their schedule. */
  pausedUntil: number | null;
  /** Both are off by default. Turning one off forgets what it taught. */
  learnFromHistory: boolean;
  learnFromSearches: boolean;
  /** `auto` takes the server's answer, `withheld` states none; else a code such as `DE`. */
  country: string;
  /** For a network that enrols by invitation. */
  invitation: string | null;
}

export interface Status {
  consent: Consent;
  /**
   * `starting`: no catalog yet. `stale`: it has expired or gone 48 hours unconfirmed.
   * `newer_store`: a later release wrote the store, and this one leaves it alone.
   */
  ads: 'off' | 'paused' | 'starting' | 'stale' | 'on' | 'newer_store';
}

export interface TopicName {
  path: string;
  name: string;
}

export type Origin = 'ticked' | 'history';

/** One fact that an ad asked for and this device met. */
export type Fact =
  | { kind: 'topic'; topic: TopicName; origin: Origin }
  | { kind: 'search'; keyword: string }
  | { kind: 'country'; country: string }
  | { kind: 'language'; language: string }
  | { kind: 'schedule' }
  | { kind: 'everyone' }
  | { kind: 'house' };

export interface Card extends Creative {
  /** Keep it in `history.state`, and give it to `resume` after Back or a reload. */
  placement: string;
  ad: string;
  /** The landing page's host. */
  domain: string;
  reason: Reason;
  why: Fact[];
  /** The ad's topics, which the menu offers to block. */
  topics: TopicName[];
  viewed: boolean;
}

export interface Interest extends TopicName {
  ticked: boolean;
  /** By itself or through a topic above it. */
  blocked: boolean;
  /** The sites that taught it. Empty unless they are enough to count. */
  sites: string[];
  /** From 0 to 1. */
  score: number;
}

export interface Interests {
  /** Every topic, each after its parent. Empty in a `contextual` build. */
  topics: Interest[];
  /** The last 7 days' searches that ads' keywords are matched against. */
  searches: string[];
  excludedSites: string[];
  hiddenAds: { id: string; name: string }[];
  blockedAdvertisers: { id: string; name: string }[];
}

/** `none` unticks or unblocks a topic, and forgets what history taught of it. */
export type TopicChoice = 'ticked' | 'blocked' | 'none';

export interface Tab {
  status(): Promise<Status>;
  /** `no` is the Off switch: it erases the profile, the queue and the activity, not the settings. */
  setConsent(answer: 'yes' | 'no'): Promise<void>;
  settings(): Promise<Settings>;
  /** Throws `bad_request` for a value out of range. */
  updateSettings(changes: Partial<Settings>): Promise<Settings>;

  /** Chooses an ad for a new tab. It counts nothing. */
  place(): Promise<Card | null>;
  /** The same card again, or null if it may no longer show. */
  resume(placement: string): Promise<Card | null>;
  /**
   * Call once half the card has been in a foreground tab for a second. `capped`: other tabs used up
   * a cap meanwhile, so nothing is counted. `repeat`: this placement was counted before.
   */
  view(placement: string): Promise<'counted' | 'repeat' | 'capped' | 'gone'>;
  /** Await it before navigating. It implies a view. False if it added no click. */
  click(placement: string): Promise<boolean>;

  hideAd(placement: string): Promise<void>;
  blockAdvertiser(placement: string): Promise<void>;
  /** Takes an id of `hiddenAds` or `blockedAdvertisers`. */
  unblock(id: string): Promise<void>;

  interests(): Promise<Interests>;
  setTopic(path: string, choice: TopicChoice): Promise<void>;
  /** Takes a host or an address. Excluding a site forgets what it taught. */
  excludeSite(site: string, excluded: boolean): Promise<void>;
  forgetSearch(search: string): Promise<void>;

  activity(): Promise<Activity>;

  /** Settings, ticked topics and blocks as JSON text: no consent, history, key or pad. */
  exportSettings(): Promise<string>;
  /** Throws `too_large`, `bad_request` or `unknown_version`, and then changes nothing. */
  importSettings(json: string): Promise<void>;
  /** Leaves the storage empty and consent unasked, whatever other tabs are doing. */
  erase(): Promise<void>;
}
