// What a new catalog changes, and what it will cost each device.
import { isDeepStrictEqual } from 'node:util';
import { ballotShape, pirShape } from '#core/node.js';
import type { Delivery } from '../../protocol/catalog.ts';
import type { WholeCatalog } from '../../protocol/pages.ts';
import type { Epoch } from '../store/manifests.ts';
import { planPir } from './pir.ts';
import type { SlottedAd } from './slots.ts';

export interface Changes {
  /** Ids of the ads that start to show, stop showing, and show with other terms or another creative. */
  started: string[];
  stopped: string[];
  edited: string[];
  deviceBytes: {
    /** The ballot and, under PIR, the request and its answer. */
    daily: number;
    /** The masks or the packs, at most: a device keeps those that have not changed. */
    once: number;
  };
}

export function describeChanges(
  previous: WholeCatalog | null,
  ads: readonly SlottedAd[],
  { manifest }: Epoch,
  mode: Delivery['mode'],
): Changes {
  const showing = ads.flatMap(({ terms, creative }) => (creative ? [{ terms, creative }] : []));
  // Through JSON, as the old terms went, so that a field left undefined is no difference.
  const after = new Map(
    showing.map(({ terms, creative }) => [
      terms.id,
      [JSON.parse(JSON.stringify(terms)), creative.sha256],
    ]),
  );
  const before = new Map(
    previous?.ads.flatMap(({ slot: _, creative, ...terms }) =>
      creative ? [[terms.id, [terms, creative.sha256]] as const] : [],
    ),
  );

  const deviceBytes = { daily: ballotShape(manifest.rules).ballotBytes, once: 0 };
  if (mode === 'pir') {
    const { requestBytes, answerBytes, maskBytes, groups } = pirShape(planPir(showing));
    deviceBytes.daily += requestBytes + answerBytes;
    deviceBytes.once = maskBytes * groups;
  } else {
    deviceBytes.once = showing.reduce((sum, { creative }) => sum + creative.length, 0);
  }

  const ids = [...after.keys()];
  return {
    started: ids.filter((id) => !before.has(id)),
    stopped: [...before.keys()].filter((id) => !after.has(id)),
    edited: ids.filter((id) => before.has(id) && !isDeepStrictEqual(before.get(id), after.get(id))),
    deviceBytes,
  };
}
