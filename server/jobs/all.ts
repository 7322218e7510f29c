import { closingJob } from '../ballots/closing.ts';
import { foldJob } from '../ballots/fold.ts';
import { billJob } from '../billing/bill.ts';
import { paceJob } from '../billing/pace.ts';
import { publishJob } from '../catalog/publish.ts';
import { epochsJob } from '../epochs/job.ts';
import { pruneJob } from '../operations/prune.ts';
import { spoiltJob, tallyJob } from '../tally/job.ts';
import type { Job } from './runner.ts';

/** In the order in which one feeds the next: epochs, pacing, publishing, closing, opening. */
export const JOBS: readonly Job[] = [
  epochsJob,
  paceJob,
  publishJob,
  foldJob,
  spoiltJob,
  closingJob,
  tallyJob,
  billJob,
  pruneJob,
];
