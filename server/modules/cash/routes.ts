// The bank's public routes. It has none for the operator, whose commands use the store.
import { type Request, type RequestHandler, Router } from 'express';
import { z } from 'zod';
import { Hash } from '../../../protocol/bytes.ts';
import {
  ACCOUNT,
  ANSWER,
  CASH_ROUTES,
  DepositRequest,
  type Login,
  MAX_REQUEST_BYTES,
  OPEN,
  RECLAIM,
  RegisterRequest,
} from '../../../protocol/cash/messages.ts';
import { parse } from '../../../protocol/parse.ts';
import { type DocumentKind, Signed } from '../../../protocol/signed.ts';
import type { Context } from '../../context.ts';
import { jsonRoute } from '../../http/json.ts';
import { authenticate, type Caller, register } from './accounts.ts';
import { bankOf } from './bank.ts';
import { deposit } from './deposit.ts';
import { holdNonces } from './nonces.ts';
import { reclaim, spentPage } from './reclaim.ts';
import { answerRound, openRound, type Replica } from './withdraw.ts';

const SpentQuery = z.object({
  period: z.coerce.number().int(),
  after: Hash.or(z.literal('')).default(''),
});

function localUrl({ socket }: Request): string {
  const host = socket.localAddress?.replace(/^::ffff:/, '') ?? '';
  return `http://${host.includes(':') ? `[${host}]` : host}:${socket.localPort}`;
}

export function cashRoutes(context: Context): Router {
  const bank = bankOf(context);
  const nonces = holdNonces();

  function signed<T extends Login>(
    kind: DocumentKind<T>,
    answer: (caller: Caller<T>, replica: Replica) => Promise<object>,
  ): RequestHandler {
    return jsonRoute(Signed, MAX_REQUEST_BYTES, async (body, request) => {
      const url = context.config.cash.replicaUrl ?? localUrl(request);
      return answer(await authenticate(bank, kind, body), { bank, nonces, url });
    });
  }

  return Router()
    .post(
      CASH_ROUTES.register,
      jsonRoute(RegisterRequest, 1024, ({ registration }) => register(bank, registration)),
    )
    .post(
      CASH_ROUTES.account,
      signed(ACCOUNT, async ({ account: { id, balance, frozen } }) => ({
        account: id,
        balance,
        frozen: frozen === 1,
      })),
    )
    .post(
      CASH_ROUTES.open,
      signed(OPEN, (caller, replica) => openRound(replica, caller, caller.request.kids)),
    )
    .post(
      CASH_ROUTES.answer,
      signed(ANSWER, (caller, replica) => answerRound(replica, caller)),
    )
    .post(
      CASH_ROUTES.deposit,
      jsonRoute(DepositRequest, MAX_REQUEST_BYTES, ({ payment }) => deposit(bank, payment)),
    )
    .get(CASH_ROUTES.spent, async (request, response) => {
      const { period, after } = parse(SpentQuery, request.query, 'the query');
      response.json({ ids: await spentPage(bank, period, after) });
    })
    .post(
      CASH_ROUTES.reclaim,
      signed(RECLAIM, (caller) => reclaim(bank, caller)),
    );
}
