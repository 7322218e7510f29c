import { onTestFinished } from 'vitest';
import * as core from '#core/attest.js';
import { attesterOf } from '../../apps/attest/answer.ts';
import { openCar } from '../../apps/attest/car.ts';
import { createInvitation, joinableAt, revoke } from '../../apps/attest/issuer.ts';
import { memoryShelf } from '../../apps/shared/saved.ts';
import { remote } from '../../protocol/remote.ts';
import { setUpIssuer } from '../../server/modules/attest/issuer.ts';
import { serve } from '../../server/serve.ts';
import { testContext } from '../support/context.ts';

/**
 * An issuer that is served in this process until the test ends. Its cars keep its own test clock,
 * unless they are given the operator's as `now`.
 */
export async function testIssuer({ engine = undefined, now = undefined } = {}) {
  const { context, clock } = await testContext(
    { ads: { enabled: false }, attest: { enabled: true } },
    engine,
  );
  const id = await setUpIssuer(context);
  const listening = await serve(context, { jobs: false });
  onTestFinished(() => listening.close());
  const server = remote(fetch, listening.url);
  const operator = remote(fetch, listening.url, { token: context.keys.admin });

  async function vehicle(shelf = memoryShelf()) {
    const car = openCar({ core, shelf });
    await car.join(joinableAt(server, await createInvitation(operator)));
    return {
      car,
      shelf,
      attester: attesterOf({ core, shelf, now: now ?? context.now }),
      revoke: async () => revoke(operator, { leaked: await car.leak() }),
    };
  }
  return { setting: { url: listening.url, id }, context, clock, server, operator, vehicle };
}
