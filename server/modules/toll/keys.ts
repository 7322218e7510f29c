// Making the keys of the months ahead, and replacing one that was stolen.

import { toBase64 } from '../../../protocol/bytes.ts';
import { asRefusal, Refusal } from '../../../protocol/errors.ts';
import { type KeyTerms, liveKey, type TollDirectory } from '../../../protocol/toll/keys.ts';
import { monthOf } from '../../../protocol/toll/terms.ts';
import { atomically } from '../../store/open.ts';
import { insertMonth } from '../../store/toll/months.ts';
import { publishKeys } from '../key-directory.ts';
import { core } from './core.ts';
import { microsOf, SLOTS_A_DAY } from './settings.ts';
import { newIssuerKey } from './signer.ts';
import { DIRECTORY, type Toll } from './toll.ts';

const COUNTED_PACK = 100;

/** Gives this month and the following ones a key for each price class that lacks one. */
export async function rotateKeys(
  toll: Toll,
  rootSecret: Uint8Array,
  months: number,
): Promise<TollDirectory> {
  const { scheme, suite, classes } = toll.settings;
  const pack = toll.settings.pack ?? (scheme === 'timed' ? SLOTS_A_DAY : COUNTED_PACK);
  if (scheme === 'timed' && SLOTS_A_DAY % pack !== 0) {
    throw new Refusal('bad_config', `in the timed scheme, toll.pack must divide ${SLOTS_A_DAY}`);
  }
  const listed = await toll.directory().catch((error) => {
    if (asRefusal(error)?.code !== 'not_ready') throw error;
    return null;
  });
  const first = monthOf(toll.seconds());
  const wanted: Omit<KeyTerms, 'publicKey'>[] = [];
  for (let month = first; month < first + months; month++) {
    for (const { name, price } of classes) {
      if (listed && liveKey(listed, month, name)) continue;
      wanted.push({ scheme, suite, month, priceClass: name, price: microsOf(price), pack });
    }
  }
  return listed && wanted.length === 0 ? listed : publish(toll, rootSecret, wanted, []);
}

/** Its tokens can still be refunded, but no longer pass a gantry. A month to come gets a new key. */
export async function revokeKey(
  toll: Toll,
  rootSecret: Uint8Array,
  kid: string,
): Promise<TollDirectory> {
  const { terms, revoked } = await toll.key(kid);
  if (revoked) throw new Refusal('conflict', 'that key is already revoked');
  return publish(toll, rootSecret, terms.month >= monthOf(toll.seconds()) ? [terms] : [], [kid]);
}

async function publish(
  { context, store }: Toll,
  rootSecret: Uint8Array,
  wanted: Omit<KeyTerms, 'publicKey'>[],
  revoke: string[],
): Promise<TollDirectory> {
  const add = await Promise.all(
    wanted.map(async (terms) => {
      const { secret, publicKey } = await newIssuerKey(core, terms.suite);
      return { terms: { ...terms, publicKey: toBase64(publicKey) }, secret };
    }),
  );
  return atomically(store, async (tx) => {
    for (const { month } of wanted) await insertMonth(tx, month);
    return publishKeys({ keys: context.keys, store: tx }, DIRECTORY, rootSecret, { add, revoke });
  });
}
