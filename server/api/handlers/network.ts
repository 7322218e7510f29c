// The state of the network.

import { groupBy } from '../../../host/group-by.ts';
import { dateOf, dayOf } from '../../../protocol/time.ts';
import { bucketLabel } from '../../reports/rows.ts';
import { adsWithSlots, currentCatalogs } from '../../store/catalogs.ts';
import { refusalCounts } from '../../store/refusals.ts';
import { awaited, epochStatus, trusteeStatus } from '../../tally/status.ts';
import type { Handlers } from '../call.ts';

export const networkHandlers = {
  async getNetwork({ context }) {
    const { store, config, now } = context;
    const epochs = await epochStatus(context);
    const refusals = groupBy(await refusalCounts(store, dayOf(now()) - 30), ({ reason }) => reason);
    return {
      minBatch: config.privacy.minBatch,
      epochs: await Promise.all(
        epochs.toReversed().map(async ({ id, firstDay, lastDay, slots, batches }) => ({
          id,
          from: dateOf(firstDay),
          to: dateOf(lastDay),
          slots: slots * Math.max(1, (await currentCatalogs(store, id)).length),
          slotsTaken: (await adsWithSlots(store, id)).size,
          ballots: batches.reduce((total, { ballots }) => total + ballots, 0),
        })),
      ),
      batches: epochs
        .flatMap(({ batches }) => batches)
        .sort((a, b) => b.last_day - a.last_day)
        .slice(0, 100)
        .map((batch) => ({
          ...batch,
          from: dateOf(batch.first_day),
          to: dateOf(batch.last_day),
          bucket: bucketLabel(batch),
        })),
      trustees: await trusteeStatus(context),
      awaited: (await awaited(context)).map((item) => ({
        ...item,
        problem: item.problem?.detail ?? null,
      })),
      refused: [...refusals].map(([reason, days]) => ({
        reason,
        uploads: days.reduce((total, { uploads }) => total + uploads, 0),
        last: dateOf(days.at(-1)?.day ?? 0),
      })),
    };
  },
} satisfies Partial<Handlers>;
