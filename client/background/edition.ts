// A device's edition is drawn at random from its market's, never from its profile.
import { Refusal } from '../../protocol/errors.ts';
import type { Directory } from '../../protocol/network.ts';
import type { Random } from '../api/platform.ts';
import { pick } from '../random.ts';
import type { Network } from '../store/network.ts';
import { admits } from '../targeting/fit.ts';
import type { Market } from '../targeting/viewer.ts';

type Listed = Directory['editions'][number];
type Seat = Pick<Network, 'edition' | 'editionsSeen' | 'moveTo'>;

/**
 * Waiting events have slots in one edition only, so a device moves just after a ballot (`mayMove`).
 * It does not wait for an empty queue, since the time of the move would then tell of the queue.
 */
export function chooseEdition(
  random: Random,
  editions: readonly Listed[],
  market: Market,
  held: Seat | null,
  mayMove: boolean,
): Seat & { catalog: string } {
  const own = editions.filter(
    ({ countries, languages }) =>
      admits(countries, [market.country]) && admits(languages, market.languages),
  );
  const fitting = own.length > 0 ? own : editions;
  const find = (number?: number | null): Listed | undefined =>
    editions.find(({ edition }) => edition === number);
  const draw = (): Listed | undefined => pick(random, fitting);

  const current = (mayMove ? find(held?.moveTo) : undefined) ?? find(held?.edition) ?? draw();
  if (!current) throw new Refusal('not_ready', 'the network has no catalog yet');

  let target = find(held?.moveTo) ?? current;
  if (!fitting.includes(target)) {
    target = fitting.includes(current) ? current : (draw() ?? current);
  } else if (held && fitting.some(({ edition }) => !held.editionsSeen.includes(edition))) {
    // Moving only if a fresh draw lands on a new edition leaves all equally likely.
    const drawn = draw();
    if (drawn && !held.editionsSeen.includes(drawn.edition)) target = drawn;
  }
  return {
    edition: current.edition,
    catalog: current.catalog,
    editionsSeen: editions.map(({ edition }) => edition),
    moveTo: target === current ? null : target.edition,
  };
}
