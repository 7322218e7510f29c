import * as core from '#core/attest.js';
import { attesterOf } from '../../apps/attest/answer.ts';
import { openCar } from '../../apps/attest/car.ts';
import { createInvitation, joinableAt, revoke } from '../../apps/attest/issuer.ts';
import { memoryShelf } from '../../apps/shared/saved.ts';
import { remote } from '../../protocol/remote.ts';
import { setUpIssuer } from '../../server/modules/attest/issuer.ts';
import { served, testContext } from '../support/context.ts';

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
  const url = await served(context);
  const server = remote(fetch, url);
  const operator = remote(fetch, url, { token: context.keys.admin });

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
  return { setting: { url, id }, context, clock, server, operator, vehicle };
}
