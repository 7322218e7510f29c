// Codes and numbers as people read them.

const regions = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });

/** Regions that have a name but are no country: unions, test codes and outlying groups. */
const NOT_COUNTRIES = ['EU', 'EZ', 'QO', 'UN', 'XA', 'XB', 'ZZ'];

export function countryName(code: string): string {
  return regions.of(code) ?? code;
}

/** The code of every country that the browser can name, in order of name. */
export function allCountries(): string[] {
  const letters = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
  // A retired code has a name too, but is spelled as its successor.
  const isCurrent = (region: string): boolean => new Intl.Locale(`und-${region}`).region === region;
  return letters
    .flatMap((first) => letters.map((second) => first + second))
    .filter((code) => regions.of(code) && isCurrent(code) && !NOT_COUNTRIES.includes(code))
    .sort((a, b) => countryName(a).localeCompare(countryName(b)));
}

export function languageName(code: string): string {
  return new Intl.DisplayNames('en', { type: 'language' }).of(code) ?? code;
}

export function sizeOf(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function momentOf(time: number): string {
  const parts = { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' } as const;
  return new Date(time).toLocaleString(undefined, parts);
}

export function timeOf(time: number): string {
  return new Date(time).toLocaleTimeString(undefined, { timeStyle: 'short' });
}
