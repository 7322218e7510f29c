import { isIPv6 } from 'node:net';
import { type Request, Router } from 'express';
import * as cash from '#core/cash.js';
import * as core from '#core/ride.js';
import { bankAt } from '../../../protocol/cash/bank.ts';
import { Refusal } from '../../../protocol/errors.ts';
import { CALLS, type Call, type CallName, cityPath } from '../../../protocol/ride/calls.ts';
import { openDocument, Signed } from '../../../protocol/signed.ts';
import type { Context } from '../../context.ts';
import { jsonRoute } from '../../http/json.ts';
import { vehicleGate } from '../../vehicles/gate.ts';
import { account, attest, challenge, enrol, tickets } from './accounts.ts';
import { claim, letter, refute, respond } from './claims.ts';
import { answer, request } from './match.ts';
import type { Handler, Operator } from './operator.ts';
import { accept, pick, relay } from './picks.ts';
import { leave, poll } from './sessions.ts';
import { termsReader } from './terms.ts';

const HANDLERS: { [Name in CallName]: Handler<Name> } = {
  enrol,
  account,
  challenge,
  attest,
  tickets,
  claim,
  respond,
  refute,
  letter,
  poll,
  accept,
  leave,
  request,
  answer,
  pick,
  relay,
};

export function rideRoutes(context: Context): Router {
  const { store, now } = context;
  const settings = context.config.ride;
  const readTerms = termsReader(context);
  let gate: Operator['gate'];

  async function operatorFor(incoming: Request): Promise<Operator> {
    const inForce = await readTerms();
    const { vehicles: issuer } = settings;
    gate ??=
      issuer && vehicleGate(context, { issuer, service: `ride:${inForce.rootKey}`, period: 'day' });
    const deposit = async (payment: string): Promise<number> => {
      const bank = bankAt({
        core: cash,
        url: inForce.terms.bank ?? ownOrigin(incoming),
        fetch,
        now,
      });
      return (await bank.deposit(await bank.keys(), payment)).receipt.credited;
    };
    return { ...inForce, store, now, settings, gate, deposit };
  }

  const router = Router().get(cityPath(':hash'), async ({ params }, response) => {
    const { terms, cityFile } = await readTerms();
    if (params.hash !== terms.city) throw new Refusal('not_found', 'that is not the city in force');
    response.type('application/octet-stream').end(cityFile);
  });
  for (const name of Object.keys(CALLS) as CallName[]) {
    const { path, kind, maxBytes } = CALLS[name] as Call<unknown, unknown>;
    const route = jsonRoute(Signed, maxBytes, async (signed, incoming) => {
      const signers = signed.signatures.slice(0, 1).map(({ key }) => ({ name: 'its sender', key }));
      const input = openDocument(core, kind, signed, signers);
      return HANDLERS[name](await operatorFor(incoming), signers[0]?.key as string, input as never);
    });
    router.post(path, route);
  }
  return router;
}

/** From the socket, since a header would let the caller choose whom the server calls. */
function ownOrigin({ socket }: Request): string {
  const address = socket.localAddress ?? '127.0.0.1';
  return `http://${isIPv6(address) ? `[${address}]` : address}:${socket.localPort}`;
}
