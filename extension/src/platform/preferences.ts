// How the page looks. The browser's extension storage holds the truth; localStorage holds a copy,
// because only that can be read before the first paint.

const THEMES = ['system', 'light', 'dark'] as const;
export const BACKGROUNDS = ['peaks', 'dunes', 'coast', 'glow', 'plain', 'picture'] as const;
const CLOCKS = ['auto', '12', '24', 'off'] as const;

export const LIMITS = { links: 24, name: 40, url: 2048 } as const;

export interface Link {
  name: string;
  url: string;
}

export interface Preferences {
  version: 1;
  theme: (typeof THEMES)[number];
  background: (typeof BACKGROUNDS)[number];
  clock: (typeof CLOCKS)[number];
  /** Whom the page greets. */
  name: string;
  showSearch: boolean;
  showLinks: boolean;
  links: Link[];
}

export const PREFERENCES_KEY = 'preferences';

/** Keeps each field that is sound, so that one damaged value does not cost the rest. */
export function readPreferences(stored: unknown): Preferences {
  const fields: Partial<Record<keyof Preferences, unknown>> = Object(stored);
  return {
    version: 1,
    theme: oneOf(THEMES, fields.theme),
    background: oneOf(BACKGROUNDS, fields.background),
    clock: oneOf(CLOCKS, fields.clock),
    name: typeof fields.name === 'string' ? fields.name.slice(0, LIMITS.name) : '',
    showSearch: fields.showSearch !== false,
    showLinks: fields.showLinks !== false,
    links: (Array.isArray(fields.links) ? fields.links : [])
      .flatMap((link) => makeLink(String(link?.name ?? ''), String(link?.url ?? '')) ?? [])
      .slice(0, LIMITS.links),
  };
}

/** The first choice is the default. */
function oneOf<T>(choices: readonly [T, ...T[]], value: unknown): T {
  return choices.find((choice) => choice === value) ?? choices[0];
}

/** A link from what a person typed, or null unless it is a web address. */
export function makeLink(name: string, address: string): Link | null {
  const typed = address.trim();
  const hasScheme = /^[a-z][a-z0-9+.-]*:(?!\d+(\/|$))/i.test(typed);
  const url = URL.parse(hasScheme ? typed : `https://${typed}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.hostname.includes('%')) return null;
  if (url.href.length > LIMITS.url) return null;
  return { name: (name.trim() || siteOf(url.href)).slice(0, LIMITS.name), url: url.href };
}

/** The host as people say it. */
export function siteOf(url: string): string {
  return new URL(url).hostname.replace(/^www\./, '');
}

export function cachedPreferences(): Preferences {
  try {
    return readPreferences(JSON.parse(localStorage.getItem(PREFERENCES_KEY) ?? '{}'));
  } catch {
    return readPreferences({});
  }
}
