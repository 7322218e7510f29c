// Every route of the console API. The server checks requests by this table, the OpenAPI description
// is made from it, and the console takes its types from it.
import { z } from 'zod';
import { IMPORT_LIMITS } from '../campaign-file.ts';
import { Id, TopicPath } from '../catalog.ts';
import { CREATIVE_IMAGE_TYPE } from '../creative.ts';
import {
  ApiToken,
  AuditEntry,
  Email,
  Name,
  NewPassword,
  Session,
  User,
  UserWithPassword,
} from './accounts.ts';
import {
  AdEdit,
  AdView,
  CampaignEdit,
  CampaignView,
  ImportRequest,
  Outcome,
  Review,
  Verdicts,
} from './campaigns.ts';
import { ById, ForAdvertiser, Named, Nothing, Paging, pageOf } from './common.ts';
import { NetworkStatus } from './network.ts';
import { Invoice, Report, ReportQuery } from './reports.ts';

export const API_BASE = '/api/v1';

export interface Operation {
  /** Such as `GET /ads/{id}`. */
  route: `${'GET' | 'POST' | 'PATCH' | 'DELETE'} /${string}`;
  summary: string;
  /** By default any account, each seeing its own data and the operator everyone's. */
  access?: 'anyone' | 'operator';
  /** The path's parameters, with the query of a GET or a DELETE, or else the JSON body. */
  input: z.ZodObject;
  /** A schema of JSON, the media type of a file, or null for no content. */
  output: z.ZodType | string | null;
  /** The limit on its body, if not {@link SMALL_BODY_BYTES}. */
  maxBytes?: number;
}

export const SMALL_BODY_BYTES = 256 * 2 ** 10;
const AD_BODY_BYTES = 2 * IMPORT_LIMITS.imageBytes;
const CSV = 'text/csv';
const Search = z.string().max(200).optional();
const Scoped = z.strictObject({ advertiser: ForAdvertiser });

export const OPERATIONS = {
  signIn: {
    route: 'POST /session',
    summary: 'Sign in, and get a session cookie',
    access: 'anyone',
    input: z.strictObject({ email: Email, password: z.string().max(256) }),
    output: Session,
  },
  getSession: {
    route: 'GET /session',
    summary: 'Who is asking, and of which network',
    input: Nothing,
    output: Session,
  },
  signOut: { route: 'DELETE /session', summary: 'End this session', input: Nothing, output: null },
  changePassword: {
    route: 'POST /password',
    summary: 'Change your password, and end your other sessions',
    input: z.strictObject({ current: z.string().max(256), password: NewPassword }),
    output: null,
  },
  listTokens: {
    route: 'GET /tokens',
    summary: 'List your API tokens',
    input: Nothing,
    output: z.array(ApiToken),
  },
  createToken: {
    route: 'POST /tokens',
    summary: 'Make an API token with your own rights',
    input: z.strictObject({ name: Name }),
    output: ApiToken.extend({ token: z.string().describe('Shown only once') }),
  },
  deleteToken: {
    route: 'DELETE /tokens/{id}',
    summary: 'Revoke an API token',
    input: ById,
    output: null,
  },

  listCampaigns: {
    route: 'GET /campaigns',
    summary: 'List campaigns',
    input: Scoped.extend({ search: Search, ...Paging }),
    output: pageOf(CampaignView),
  },
  getCampaign: {
    route: 'GET /campaigns/{id}',
    summary: 'Show a campaign, and why it is or is not serving',
    input: ById,
    output: CampaignView,
  },
  editCampaign: {
    route: 'PATCH /campaigns/{id}',
    summary: 'Pause, resume or end a campaign, or change its budgets',
    input: CampaignEdit,
    output: Outcome,
  },
  listAds: {
    route: 'GET /ads',
    summary: 'List ads',
    input: Scoped.extend({ campaign: Id.optional(), review: Review.optional(), ...Paging }),
    output: pageOf(AdView),
  },
  exportAds: {
    route: 'GET /ads.csv',
    summary: 'Download ads as a campaign file that can be imported again',
    input: Scoped.extend({ campaign: Id.optional() }),
    output: CSV,
  },
  createAd: {
    route: 'POST /ads',
    summary: 'Add an ad, and its campaign if that is new',
    input: AdEdit.extend({ advertiser: ForAdvertiser }),
    output: Outcome,
    maxBytes: AD_BODY_BYTES,
  },
  getAd: { route: 'GET /ads/{id}', summary: 'Show an ad', input: ById, output: AdView },
  editAd: {
    route: 'PATCH /ads/{id}',
    summary: 'Change an ad; new text, image or keywords, or a lower price, need a new review',
    input: AdEdit.extend({ id: Id }),
    output: Outcome,
    maxBytes: AD_BODY_BYTES,
  },
  getAdImage: {
    route: 'GET /ads/{id}/image',
    summary: "An ad's image, as devices get it",
    input: ById.extend({ stamp: z.string().max(64).optional() }),
    output: CREATIVE_IMAGE_TYPE,
  },
  importFile: {
    route: 'POST /imports',
    summary: 'Check a campaign file, or import it whole',
    input: ImportRequest,
    output: Outcome,
    maxBytes: IMPORT_LIMITS.requestBytes,
  },
  listTopics: {
    route: 'GET /topics',
    summary: 'List the topics that ads may target',
    input: Nothing,
    output: z.array(z.object({ path: TopicPath, name: z.string() })),
  },

  getReport: {
    route: 'GET /report',
    summary: 'Report totals by day, campaign, ad or bucket',
    input: ReportQuery.extend(Paging),
    output: Report,
  },
  exportReport: {
    route: 'GET /report.csv',
    summary: 'Download a whole report',
    input: ReportQuery,
    output: CSV,
  },
  exportBundle: {
    route: 'GET /batches/{id}/bundle',
    summary: 'Download what `blindtab verify` needs to check a batch of a report by day',
    input: Scoped.extend({ id: z.string().regex(/^[\w-]{1,64}$/) }),
    output: 'application/json',
  },
  listInvoices: {
    route: 'GET /invoices',
    summary: 'List what is not invoiced yet, then invoices from the newest',
    input: Scoped.extend(Paging),
    output: pageOf(Invoice),
  },
  getInvoice: {
    route: 'GET /invoices/{id}',
    summary: 'Show an invoice',
    input: ById,
    output: Invoice,
  },
  exportInvoice: {
    route: 'GET /invoices/{id}/csv',
    summary: 'Download an invoice',
    input: ById,
    output: CSV,
  },
  listAudit: {
    route: 'GET /audit',
    summary: 'List changes, from the newest',
    input: Scoped.extend(Paging),
    output: z.array(AuditEntry),
  },

  reviewAds: {
    route: 'POST /reviews',
    summary: 'Approve or reject ads, if they are still as you saw them',
    access: 'operator',
    input: Verdicts,
    output: null,
  },
  issueInvoices: {
    route: 'POST /invoices',
    summary: 'Invoice all spend that is not invoiced yet',
    access: 'operator',
    input: Scoped,
    output: z.array(Invoice),
  },
  listAdvertisers: {
    route: 'GET /advertisers',
    summary: 'List advertisers',
    access: 'operator',
    input: Nothing,
    output: z.array(Named),
  },
  createAdvertiser: {
    route: 'POST /advertisers',
    summary: 'Add an advertiser',
    access: 'operator',
    input: z.strictObject({ name: Name }),
    output: Named,
  },
  listUsers: {
    route: 'GET /users',
    summary: 'List the people who can sign in',
    access: 'operator',
    input: Nothing,
    output: z.array(User),
  },
  createUser: {
    route: 'POST /users',
    summary: 'Let a person sign in for an advertiser, or with null as an operator',
    access: 'operator',
    input: z.strictObject({ email: Email, advertiser: Id.nullable() }),
    output: UserWithPassword,
  },
  resetPassword: {
    route: 'POST /users/{id}/password',
    summary: 'Give a person a new password, and revoke their sessions and tokens',
    access: 'operator',
    input: ById,
    output: UserWithPassword,
  },
  deleteUser: {
    route: 'DELETE /users/{id}',
    summary: "Remove a person's sign-in and tokens",
    access: 'operator',
    input: ById,
    output: null,
  },
  getNetwork: {
    route: 'GET /network',
    summary: 'Show epochs, batches, trustees and refused ballots',
    access: 'operator',
    input: Nothing,
    output: NetworkStatus,
  },
} as const satisfies Record<string, Operation>;

export type Operations = typeof OPERATIONS;
export type OperationName = keyof Operations;

export function routeOf({ route }: Operation): { method: string; path: string; hasBody: boolean } {
  const [method = '', path = ''] = route.split(' ');
  return { method, path: API_BASE + path, hasBody: method === 'POST' || method === 'PATCH' };
}

/** The request for a call: path parameters filled in, and the rest as its query or its body. */
export function requestFor(
  name: OperationName,
  input: object = {},
): { method: string; url: string; body: string | undefined } {
  const { method, path, hasBody } = routeOf(OPERATIONS[name]);
  const rest = new Map(Object.entries(input).filter(([, value]) => value !== undefined));
  const url = path.replace(/\{(\w+)\}/g, (_, key: string) => {
    const value = rest.get(key);
    rest.delete(key);
    return encodeURIComponent(value);
  });
  if (hasBody) return { method, url, body: JSON.stringify(Object.fromEntries(rest)) };
  return {
    method,
    url: rest.size > 0 ? `${url}?${new URLSearchParams([...rest])}` : url,
    body: undefined,
  };
}
