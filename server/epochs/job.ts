import type { Job } from '../jobs/runner.ts';
import { advanceCeremonies } from './ceremony.ts';
import { planEpochs } from './plan.ts';

export const epochsJob: Job = {
  name: 'epochs',
  async run(context) {
    await advanceCeremonies(context);
    await planEpochs(context);
  },
};
