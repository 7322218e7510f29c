// The routes of drivers' wallets.

import { Router } from 'express';
import { fromBase64, toBase64 } from '../../../../protocol/bytes.ts';
import { Refusal } from '../../../../protocol/errors.ts';
import { openDocument, Signed } from '../../../../protocol/signed.ts';
import {
  DISPUTE,
  type DriverCall,
  FRESH_SECONDS,
  ISSUE,
  MAX_DRIVER_BODY_BYTES,
  REFUND,
  REGISTER,
  RETURN,
  STATEMENT,
  type TollInfo,
} from '../../../../protocol/toll/driver.ts';
import { ATTEST, BILL, CHALLENGE, PAY } from '../../../../protocol/toll/extras.ts';
import { TOLL_ROUTES } from '../../../../protocol/toll/routes.ts';
import { jsonRoute } from '../../../http/json.ts';
import { type AccountRow, accountById } from '../../../store/toll/accounts.ts';
import type { VehicleGate } from '../../../vehicles/gate.ts';
import { register, statementOf } from '../accounts.ts';
import { dispute } from '../cases.ts';
import { core } from '../core.ts';
import { issue } from '../issue.ts';
import { commitRefund, takeReturned } from '../refund.ts';
import { microsOf } from '../settings.ts';
import type { Toll } from '../toll.ts';

export function driverRoutes(toll: Toll): Router {
  const router = Router();

  /** For any key that signs. */
  function signedRoute<Body, Reply extends object>(
    { path, kind }: DriverCall<Body, Reply>,
    answer: (key: string, body: Body) => Promise<Reply>,
  ): void {
    const handler = jsonRoute(Signed, MAX_DRIVER_BODY_BYTES, (signed) => {
      const signers = signed.signatures
        .slice(0, 1)
        .map(({ key }) => ({ name: 'the account', key }));
      const body = openDocument(core, kind, signed, signers);
      if (Math.abs(body.time - toll.seconds()) > FRESH_SECONDS) {
        throw new Refusal('stale_request', "this device's clock is over ten minutes off");
      }
      return answer(signers[0]?.key as string, body);
    });
    router.post(path, handler);
  }

  function accountRoute<Body, Reply extends object>(
    call: DriverCall<Body, Reply>,
    answer: (account: AccountRow, body: Body) => Promise<Reply>,
  ): void {
    signedRoute(call, async (key, body) => {
      const account = await accountById(toll.store, key);
      if (!account) throw new Refusal('unauthorized', 'this wallet is not registered');
      return answer(account, body);
    });
  }

  router.get(TOLL_ROUTES.info, (_request, response) => response.json(infoOf(toll)));
  signedRoute(REGISTER, async (key, body) => {
    await register(toll, key, body);
    return statementOf(toll, key);
  });
  accountRoute(STATEMENT, ({ id }) => statementOf(toll, id));
  accountRoute(ISSUE, async (account, order) => ({
    reply: toBase64(await issue(toll, account, order)),
  }));
  accountRoute(RETURN, async ({ id }, chunk) => ({
    returned: await takeReturned(toll, id, chunk),
  }));
  accountRoute(REFUND, async ({ id }, { kid, returned }) =>
    commitRefund(toll, id, await toll.key(kid), returned),
  );
  accountRoute(DISPUTE, async ({ id }, body) => {
    await dispute(toll, id, body);
    return statementOf(toll, id);
  });

  // The cash core is loaded only by an operator who is asked for it.
  accountRoute(BILL, async ({ id }, { cents }) => ({
    bill: await (await import('../cash.ts')).billFor(toll, id, cents),
  }));
  accountRoute(PAY, async ({ id }, { payment }) => {
    await (await import('../cash.ts')).takePayment(toll, id, payment);
    return statementOf(toll, id);
  });
  accountRoute(CHALLENGE, async ({ id }) => (await gateOf(toll)).challenge(id));
  accountRoute(ATTEST, async ({ id }, { attestation }) => {
    await (await gateOf(toll)).admit(id, fromBase64(attestation));
    return {};
  });
  return router;
}

async function gateOf(toll: Toll): Promise<VehicleGate> {
  const gate = await toll.gate();
  if (!gate) throw new Refusal('not_found', 'this operator asks for no attestation');
  return gate;
}

function infoOf({ context, settings }: Toll): TollInfo {
  return {
    version: 1,
    name: context.config.name,
    currency: settings.currency,
    registration: settings.registration,
    zones: settings.classes.map(({ name, area }) => ({ name, area })),
    fine: microsOf(settings.fine),
    refundFine: microsOf(settings.refundFine),
    takesCash: settings.bank !== undefined,
    needsAttestation: settings.vehicles !== undefined,
  };
}
