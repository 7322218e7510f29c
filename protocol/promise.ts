import type { Pins } from './network.ts';

/** What a build's floors guarantee, as its consent page and its privacy notice put it. */
export function privacyPromise(pins: Pins | null): string {
  if (!pins) {
    return 'This is a demo: it opens much smaller batches than a real network, and its days pass in minutes.';
  }
  const { viewSigma, minBatch } = pins.floors;
  if (viewSigma > 0) {
    return 'Even a dishonest operator learns only a noisy trace of your day, unless the trustees help it.';
  }
  if (minBatch === 1) {
    return 'This network may open a sum that holds your ballot alone. The operator would then see your day’s counts.';
  }
  return `Your day is hidden among at least ${minBatch.toLocaleString('en')} ballots, as long as the operator rigs neither the batch nor your list of ads.`;
}
