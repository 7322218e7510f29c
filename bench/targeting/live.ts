// One person's days on the real client. Learning, ranking, choosing and caps are the shipped code;
// the creatives that a PIR request would ask for are put straight in the store.
import { MAX_SHELF_ADS } from '../../client/background/creatives.ts';
import { bestOfShards, rankAds } from '../../client/background/rank.ts';
import { createBrowsing, createTab, memoryStorage, type Platform } from '../../client/index.ts';
import {
  CREATIVES,
  NETWORK,
  type Network,
  SHELF,
  type ShelfAd,
} from '../../client/store/network.ts';
import { load, save } from '../../client/store/record.ts';
import { openVault } from '../../client/store/vault.ts';
import { loadViewer } from '../../client/targeting/viewer.ts';
import { encodeCreative } from '../../protocol/creative.ts';
import type { HostTable } from '../../protocol/taxonomy.ts';
import { DAY_MS, dayOf, HOUR_MS } from '../../protocol/time.ts';
import { type Person, seeded } from './world.ts';

const TABS_A_DAY = 12;
/** Ads are counted on the last days, once history has had time to teach. */
const DAYS_COUNTED = 3;

const TEXT = { headline: 'An ad', description: '', advertiser: '', url: 'https://shop.example/' };
const CREATIVE = encodeCreative({ ...TEXT, image: null });

export interface Setting {
  ads: ShelfAd[];
  hosts: HostTable;
  profile: 'ticked' | 'learned';
  /** Null gives the device the whole catalog. */
  shards: number | null;
}

/** The ids of the ads that were shown. */
export async function live(
  person: Person,
  { ads, hosts, profile, shards }: Setting,
  seed: number,
): Promise<string[]> {
  let time = 0;
  const platform: Platform = {
    storage: memoryStorage(),
    now: () => time,
    random: seeded(seed),
    build: 'learned',
    languages: ['en'],
  };
  const tab = createTab(platform);
  const browsing = createBrowsing({ ...platform, defaultHosts: async () => hosts });
  await tab.setConsent('yes');
  if (profile === 'learned') await tab.updateSettings({ learnFromHistory: true });
  else for (const path of person.interests) await tab.setTopic(path, 'ticked');

  const shown: string[] = [];
  for (const [day, visits] of person.days.entries()) {
    time = day * DAY_MS;
    await deliver(platform, ads, shards);
    await browsing.visited(visits);
    for (
      let opened = 0;
      day >= person.days.length - DAYS_COUNTED && opened < TABS_A_DAY;
      opened++
    ) {
      time += HOUR_MS;
      const card = await tab.place();
      if (card && (await tab.view(card.placement)) === 'counted') shown.push(card.ad);
    }
  }
  return shown;
}

function deliver(platform: Platform, ads: ShelfAd[], shards: number | null): Promise<void> {
  return openVault(platform).write(async (writer, preferences) => {
    const now = platform.now();
    let shelf = ads;
    if (shards !== null) {
      const viewer = await loadViewer(writer, platform, preferences, null);
      const outlook = { viewer, today: dayOf(now), views: new Map(), salt: `${platform.random()}` };
      const held = new Set(await load(writer, SHELF));
      const lacking = ads.filter((ad) => !held.has(ad));
      const fetched = bestOfShards(rankAds(lacking, outlook), shards).filter((ad) => ad !== null);
      shelf = rankAds([...held, ...fetched], outlook).slice(0, MAX_SHELF_ADS);
    }
    save(writer, SHELF, shelf);
    writer.put(CREATIVES + ads[0]?.creative.sha256, CREATIVE);
    // A tab reads only these fields.
    save(writer, NETWORK, { confirmedAt: now, lastDay: dayOf(now), country: null } as Network);
  });
}
