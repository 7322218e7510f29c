import { closingJob } from '../ballots/closing.ts';
import { foldJob } from '../ballots/fold.ts';
import type { Job } from './runner.ts';

/** In the order in which one feeds the next: epochs, pacing, publishing, closing, opening. */
export const JOBS: readonly Job[] = [foldJob, closingJob];
