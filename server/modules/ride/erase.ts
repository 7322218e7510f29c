import { CLAIM_DAYS } from '../../../protocol/ride/terms.ts';
import { dayOf, HOUR_MS } from '../../../protocol/time.ts';
import type { Job } from '../../jobs/runner.ts';
import { erasePasses, eraseRides, eraseTraffic } from '../../store/ride/erase.ts';

export const eraseJob: Job = {
  name: 'ride-erase',
  async run({ store, now }) {
    const today = dayOf(now());
    await eraseTraffic(store, now() - HOUR_MS);
    // A day of grace, for a replica whose clock is behind.
    await erasePasses(store, today - 1);
    // A ride can begin the day after its certificates were issued.
    await eraseRides(store, today - CLAIM_DAYS - 1);
  },
};
