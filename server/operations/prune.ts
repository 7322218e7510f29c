// Deletes what can no longer decide anything. Totals, sums and audit records stay.
import { GRACE_DAYS } from '../../protocol/manifest.ts';
import { dayOf } from '../../protocol/time.ts';
import type { Job } from '../jobs/runner.ts';
import { deleteExpiredFiles } from '../store/files.ts';
import { deleteDaysBefore, deleteEpochsBefore } from '../store/housekeeping.ts';

const REFUSAL_DAYS = 400;

export const pruneJob: Job = {
  name: 'prune',
  async run({ store, now }) {
    const today = dayOf(now());
    // A spent token is remembered a day longer than it is taken, for a replica whose clock lags.
    const yesterday = today - 1;
    await deleteDaysBefore(store, 'enrolment_counts', today);
    await deleteDaysBefore(store, 'fetch_tokens', yesterday - 1);
    await deleteDaysBefore(store, 'refusals', today - REFUSAL_DAYS);
    for (const table of ['ballot_tokens', 'token_issues', 'ballots'] as const) {
      await deleteEpochsBefore(store, table, yesterday - GRACE_DAYS);
    }
    await deleteExpiredFiles(store, today);
  },
};
