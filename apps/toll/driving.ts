// Making a frame. A token is marked on disk before its first frame, and the wallet signs nothing
// that could stand as evidence against its own driver.
import { fromBase64 } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import { metresBetween } from '../../protocol/geography.ts';
import { coreKey, liveKey, type TollKey } from '../../protocol/toll/keys.ts';
import { monthName, monthOf, type Position } from '../../protocol/toll/terms.ts';
import { priceClassAt } from './price-class.ts';
import type { Purse } from './purse.ts';
import { type Holding, markUsed, readPack, unusedIndices } from './wallet-state.ts';

// A conflict needs 1 km more than 200 km/h explains. A frame lies within 100 m and 5 s (278 m) of
// a point of the trail, and cells add up to 433 m, which leaves 150 m of slack for a poor fix.
const TOP_SPEED = 200 / 3.6;
const TRAIL_METRES = 100;
const TRAIL_SECONDS = 5;
const SLACK_METRES = 150;

/** Null on a free road. It needs no network. */
export function frameMaker(
  purse: Purse,
): (time: number, position: Position) => Promise<Uint8Array | null> {
  const { core, shelf } = purse;
  let open: { name: string; proofs: string[] } | undefined;

  return async (time, position) => {
    const directory = await purse.directory.current();
    return purse.state.update(async (wallet) => {
      const holder = purse.holder(wallet);
      const priceClass = priceClassAt(wallet.info?.zones ?? [], position);
      if (!priceClass) return null;
      const month = monthOf(time);
      const key = directory && liveKey(directory, month, priceClass);
      const holding = key && wallet.holdings[key.kid];
      const index =
        holding && spend(core.slotSeconds(key.terms.scheme), key, holding, time, position);
      if (!key || !holding || typeof index !== 'number') {
        throw new Refusal(
          'no_tokens',
          `there is no ${priceClass} token for now, in ${monthName(month)}`,
        );
      }
      const first = index - (index % key.terms.pack);
      const name = `${key.kid} ${first}`;
      if (open?.name !== name) open = { name, ...(await readPack(shelf, key.kid, first)) };
      const proof = fromBase64(open.proofs[index - first] ?? '');
      return core.makeFrame(coreKey(key.terms), holder, index, proof, time, position);
    });
  };
}

/** The index of this slot's token, which it marks as used. */
function spend(
  slotSeconds: number,
  { terms }: TollKey,
  holding: Holding,
  time: number,
  position: Position,
): number | undefined {
  const slot = Math.floor(time / slotSeconds);
  if (holding.current && slot < holding.current.slot) {
    throw new Refusal('unsafe_frame', 'the clock has gone back to a slot that is over');
  }
  if (holding.current?.slot !== slot) {
    const isTimed = terms.scheme === 'timed';
    const index = unusedIndices(holding, terms.pack, isTimed ? slot : 0).next().value;
    if (index === undefined || (isTimed && index !== slot)) return undefined;
    markUsed(holding, [index, index + 1]);
    holding.current = { slot, index, trail: [] };
  }

  const { trail, index } = holding.current;
  const apart = (point: (typeof trail)[number]): [metres: number, seconds: number] => [
    metresBetween(point, position),
    Math.abs(time - point.time),
  ];
  const gaps = trail.map(apart);
  if (gaps.some(([metres, seconds]) => metres > SLACK_METRES + TOP_SPEED * seconds)) {
    throw new Refusal('unsafe_frame', 'the position jumped, and a frame would look like two cars');
  }
  if (!gaps.some(([metres, seconds]) => metres <= TRAIL_METRES && seconds <= TRAIL_SECONDS)) {
    trail.push({ lat: position.lat, lon: position.lon, time });
  }
  return index;
}
