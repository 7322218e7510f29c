// A server and its trustees in this process. Parcels go by hand, so a test decides who answers when.
import { join } from 'node:path';
import { expect } from 'vitest';
import * as core from '#core/node.js';
import { SIGMAS } from '../../protocol/manifest.ts';
import { peekDocument, signDocument } from '../../protocol/signed.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { encodeParcel, parcelFiles, parcelHead } from '../../protocol/trustee-parcel.ts';
import { ANSWERS } from '../../protocol/trustee-work.ts';
import { publishJob } from '../../server/catalog/publish.ts';
import { epochsJob } from '../../server/epochs/job.ts';
import { charterOf } from '../../server/epochs/plan.ts';
import { backUp, restore } from '../../server/operations/backup.ts';
import { takeAnswers } from '../../server/tally/answers.ts';
import { spoiltJob, tallyJob } from '../../server/tally/job.ts';
import { awaited, epochStatus } from '../../server/tally/status.ts';
import { packWork } from '../../server/tally/work.ts';
import { answerWork } from '../../trustee/answer.ts';
import { createTrustee, joinNetwork } from '../../trustee/folder.ts';
import { signingKey, withSession } from '../../trustee/session.ts';
import { times } from '../support/ballots.ts';
import { FIRST_DAY, replicaOf, testContext } from '../support/context.ts';
import { openDoor } from '../support/door.ts';
import { tempDir } from '../support/folders.ts';
import { importAds } from './network.ts';

/** Each job runs `replicas` times at once. */
export async function deskNetwork(
  { trustees: count = 1, replicas = 1, privacy = {}, ...config } = {},
  engine = undefined,
) {
  const dirs = Array.from({ length: count }, () => tempDir());
  const roster = await Promise.all(
    dirs.map((dir, index) => createTrustee(dir, { name: `Trustee ${index + 1}` })),
  );
  const trustees = roster.map((trustee, index) => ({ ...trustee, dir: dirs[index] }));
  const settings = {
    trustees: roster,
    privacy: { profile: 'exact', layout: 'lean', minBatch: 1, ...privacy },
    epochs: { days: 5, leadDays: 0 },
    ...config,
  };
  const { context, clock } = await testContext(settings, engine);
  const { now } = context;

  const network = {
    context,
    url: (await openDoor(context)).url,
    trustees,
    setDay(days) {
      clock.time = (FIRST_DAY + days + 0.5) * DAY_MS;
    },
    batches: async () => (await epochStatus(network.context, 0)).flatMap(({ batches }) => batches),

    join({ dir }, minBatch = 1) {
      const policy = { minBatch, ...SIGMAS[settings.privacy.profile] };
      return joinNetwork(dir, { charter: charterOf(context), server: null, policy }, { now });
    },

    async runJobs() {
      for (const job of [epochsJob, spoiltJob, tallyJob]) {
        await times(replicas, () => job.run(network.context));
      }
    },

    /** One round trip. `alter` returns the fields of its answers that the trustee changes. */
    async carry(trustee, alter = undefined) {
      await network.runJobs();
      const work = await packWork(network.context, trustee, null);
      const parcel = await withSession(trustee.dir, { now }, async (session) => {
        const reply = await answerWork(session, work.parcel, null);
        const honest = peekDocument(ANSWERS, parcelHead(reply.parcel));
        const files = parcelFiles(core, reply.parcel);
        const answers = { ...honest, ...alter?.(honest, files, session) };
        return encodeParcel(signDocument(core, ANSWERS, answers, signingKey(session)), files);
      });
      return (await takeAnswers(network.context, parcel)).problems;
    },

    /** Goes round until nothing is awaited, and returns the codes of the problems on the way. */
    async settle() {
      const codes = [];
      for (let round = 0; round < 40; round++) {
        await network.runJobs();
        if ((await awaited(network.context)).length === 0) break;
        for (const trustee of trustees) {
          codes.push(...(await network.carry(trustee)).map(({ code }) => code));
        }
      }
      expect(await awaited(network.context)).toEqual([]);
      await publishJob.run(network.context);
      return codes;
    },

    /** Returns a function that puts the server back to this moment. */
    async backUp() {
      const [backup, dir] = [join(tempDir(), 'backup'), join(tempDir(), 'restored')];
      await backUp(network.context, backup);
      return async () => {
        await restore(backup, dir);
        network.context = await replicaOf({ dir, now });
        network.url = (await openDoor(network.context)).url;
      };
    },
  };
  for (const trustee of trustees) await network.join(trustee);
  await importAds(context);
  return network;
}
