// What a device needs to make a ballot for a day on which it showed 20 ads.
import * as addon from '#core/node.js';

export interface SampleDay {
  rules: addon.Rules;
  keys: Uint8Array;
  header: addon.BallotHeader;
  entries: addon.Entry[];
  assertAccepted(ballot: Uint8Array): Promise<void>;
}

export async function sampleDay(ads: number): Promise<SampleDay> {
  const rules = { ads, layout: 'full', trustees: 1, maxBatch: 16_384, viewSigma: 32, flagSigma: 8 };
  const zeros = new Uint8Array(32);
  const share = await addon.makeKeyShare(rules, zeros, zeros, addon.newSeed());
  const keys = await addon.combineKeyShares(rules, [share]);
  const verifier = await addon.BallotVerifier.load(rules, zeros, keys);
  const view = { views: 1, firstView: true, reason: 'interest', click: 'none', conversion: 'none' };
  return {
    rules,
    keys,
    header: { manifestId: zeros, day: 20_000, bucket: 0, binding: zeros },
    entries: Array.from({ length: Math.min(ads, 20) }, (_, slot) => ({ slot, ...view })),
    async assertAccepted(ballot: Uint8Array): Promise<void> {
      const [verdict] = (await verifier.verify([ballot])).verdicts;
      if (!verdict?.tag) throw new Error(`the ballot was refused: ${verdict?.message}`);
    },
  };
}
