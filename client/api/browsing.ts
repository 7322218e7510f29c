// Hooks for the browser's history and for advertisers' pages. They make no request, and do nothing
// without consent. Nothing from a private window may reach them.
import type { HostTable } from '../../protocol/taxonomy.ts';
import type { Platform } from './platform.ts';

export interface BrowsingOptions extends Platform {
  /** Loads the packaged host table, at most once and only when a visit needs it. */
  defaultHosts?: () => Promise<HostTable>;
}

export interface Visit {
  url: string;
  title?: string;
  /** On the client's clock. The default is now. */
  at?: number;
}

export interface Browsing {
  /** Learns topics and searches as the settings allow, and counts conversions by URL. */
  visited(visits: readonly Visit[]): Promise<void>;
  /** A search typed into the new tab. */
  searched(query: string): Promise<void>;
  /** For `history.onVisitRemoved`. */
  forget(urls: readonly string[] | 'all'): Promise<void>;
  /** The hosts on which a click may still convert: the only ones worth reading a tag on. */
  conversionSites(): Promise<string[]>;
  /**
   * The page at `url` has `<meta name="blindtab-conversion" content="…">`. The content may be
   * empty, or the id of a campaign to credit. True if it counted.
   */
  sawConversionTag(url: string, content: string): Promise<boolean>;
}
