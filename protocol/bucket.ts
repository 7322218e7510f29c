// A bucket is all that a ballot says in the clear about its sender.
import { z } from 'zod';

export const MAX_EDITIONS = 128;
export const Edition = z
  .int()
  .min(0)
  .max(MAX_EDITIONS - 1);
export const Language = z.string().regex(/^[a-z]{2,3}$/, 'needs an ISO 639 code such as "en"');
export const Country = z.string().regex(/^[A-Z]{2}$/, 'needs an ISO 3166 code such as "DE"');

/** Null stands for any value that the manifest does not list, or that the person withholds. */
export interface Bucket {
  edition: number;
  language: string | null;
  country: string | null;
}

/** The languages and countries that a network counts apart. */
export const BucketChoices = z.object({
  languages: z.array(Language).max(256),
  countries: z.array(Country).max(256),
});
export type BucketChoices = z.infer<typeof BucketChoices>;

/** The header's u32: 7 bits of edition, then 3 letters of language and 2 of country, 5 bits each. */
export function encodeBucket({ edition, language, country }: Bucket): number {
  return edition * 2 ** 25 + packLetters(language) * 2 ** 10 + packLetters(country);
}

/** The bucket of a header, or null if the network has no such language or country. */
export function decodeBucket(code: number, choices: BucketChoices): Bucket | null {
  const find = (list: string[], packed: number): string | null =>
    list.find((letters) => packLetters(letters) === packed) ?? null;
  const bucket = {
    edition: code >>> 25,
    language: find(choices.languages, (code >>> 10) & 0x7fff),
    country: find(choices.countries, code & 0x3ff),
  };
  return encodeBucket(bucket) === code ? bucket : null;
}

/** a = 1 … z = 26, first letter highest; 0 for none. */
function packLetters(letters: string | null): number {
  return [...(letters ?? '')].reduce(
    (packed, letter) => packed * 32 + (letter.charCodeAt(0) & 31),
    0,
  );
}
