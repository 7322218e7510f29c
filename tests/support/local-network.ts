import { ballotPress } from '../../demo/ballots.ts';
import { dayOf } from '../../protocol/time.ts';
import { slotAds } from '../../server/store/catalogs.ts';
import { epochOnDay } from '../../server/store/manifests.ts';
import { importAds, testNetwork } from './network.ts';

/** Real processes with one trustee and a few ads, and a way to make ballots for them. */
export async function smallNetwork(config = {}, ads = 4) {
  const network = await testNetwork({
    trustees: 1,
    config: { delivery: { mode: 'bundle' }, ...config },
  });
  await importAds(
    network,
    Array.from({ length: ads }, (_, index) => ({ ad_id: `${index}` })),
  );
  const { store } = network.context;
  const epoch = await epochOnDay(store, dayOf(network.now()));
  const slots = await slotAds(store, epoch.id, 0);
  return {
    network,
    epoch,
    slots,
    press: await ballotPress(network.context, epoch),
    /** The decrypted views of each slot that has an ad. */
    async views() {
      const totals = await network.totals();
      const viewsOf = (id) => totals.find(({ ad }) => ad === id)?.views ?? 0;
      return Object.fromEntries([...slots].map(([slot, id]) => [slot, viewsOf(id)]));
    },
  };
}
