// The toll routes that are not a driver's signed requests.
import { adminPath, publicPath } from '../modules.ts';

export const TOLL_PATH = publicPath('toll');
const ADMIN_PATH = adminPath('toll');

export const TOLL_ROUTES = {
  /** GET: `TollInfo`. */
  info: `${TOLL_PATH}/info`,
  /** POST a gantry's signed live check: `Verdicts`. */
  check: `${TOLL_PATH}/check`,
  /** POST a gantry's signed `Batch`: `BatchReceipt`. */
  batches: `${TOLL_PATH}/batches`,

  /** GET: `Overview`. */
  overview: `${ADMIN_PATH}/overview`,
  /** GET: a `CasePage`. GET `/ID`: the `CaseFile`. POST a `Decision` to `/ID`. */
  cases: `${ADMIN_PATH}/cases`,
  /** POST a `Closing`: `Overview`. */
  closeMonth: `${ADMIN_PATH}/close-month`,
} as const;

/** On a gantry's own server. POST a `Passage` or a `Heartbeat`. */
export const PASSAGE_ROUTE = '/v1/passages';
