// The routes of the operator's page. Each needs the operator's token.
import { Router } from 'express';
import { adminPath } from '../../../../protocol/modules.ts';
import { parse } from '../../../../protocol/parse.ts';
import { CaseId, Decision } from '../../../../protocol/toll/cases.ts';
import { CASES_A_PAGE, CaseQuery, Closing } from '../../../../protocol/toll/operator.ts';
import { TOLL_ROUTES } from '../../../../protocol/toll/routes.ts';
import { requireAdmin } from '../../../http/admin.ts';
import { jsonRoute } from '../../../http/json.ts';
import { listCases } from '../../../store/toll/cases.ts';
import { caseFile, decide } from '../cases.ts';
import { closeMonth } from '../months.ts';
import { overviewOf } from '../overview.ts';
import type { Toll } from '../toll.ts';

const MAX_BODY_BYTES = 64 * 1024;

export function operatorRoutes(toll: Toll): Router {
  const caseId = (text: unknown): string => parse(CaseId, text, "the case's id");
  return Router()
    .use(adminPath('toll'), requireAdmin(toll.context))
    .get(TOLL_ROUTES.overview, async (_request, response) => {
      response.json(await overviewOf(toll));
    })
    .get(TOLL_ROUTES.cases, async (request, response) => {
      const { state, offset } = parse(CaseQuery, request.query, 'the query');
      const filter = { offset, limit: CASES_A_PAGE, ...(state && { states: [state] }) };
      response.json({ cases: await listCases(toll.store, filter) });
    })
    .get(`${TOLL_ROUTES.cases}/:id`, async (request, response) => {
      response.json(await caseFile(toll.store, caseId(request.params.id)));
    })
    .post(
      `${TOLL_ROUTES.cases}/:id`,
      jsonRoute(Decision, MAX_BODY_BYTES, (decision, { params }) =>
        decide(toll, caseId(params.id), decision),
      ),
    )
    .post(
      TOLL_ROUTES.closeMonth,
      jsonRoute(Closing, MAX_BODY_BYTES, async ({ month, writeOff }) => {
        await closeMonth(toll, month, writeOff);
        return overviewOf(toll);
      }),
    );
}
