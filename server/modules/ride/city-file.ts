// The city file on disk. The core knows its format.
import { City } from '#core/ride.js';
import { readInputFile, writeOutputFile } from '../../../host/files.ts';
import { asRefusal, Refusal } from '../../../protocol/errors.ts';

const MAX_CITY_BYTES = 64 * 2 ** 20;

export async function readCityFile(path: string): Promise<City> {
  const bytes = await readInputFile(path, MAX_CITY_BYTES);
  return naming(path, () => City.fromBytes(bytes));
}

export async function writeCityFile(path: string, city: City): Promise<void> {
  await writeOutputFile(path, city.toBytes(), 0o644);
}

/** Puts a file or a row in front of the core's refusals, which know of neither. */
export function naming<T>(place: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const refusal = asRefusal(error);
    throw refusal ? new Refusal(refusal.code, `${place}: ${refusal.message}`) : error;
  }
}
