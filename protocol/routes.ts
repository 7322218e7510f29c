// The routes that devices use. None takes a cookie, a header or a query that names anyone.

export const ROUTES = {
  /** GET: the `Directory`, or `not_ready` while no catalog is in force. */
  directory: '/v1/directory',
  /** GET `/HASH`: a published file, which never changes. */
  files: '/v1/files',
  /** POST a signed `Enrolment`: 204. Repeating it changes nothing. */
  devices: '/v1/devices',
  /** POST a signed `TokenRequest`: a `TokenReply`. */
  tokens: '/v1/tokens',
  /** POST an upload of a ballot: a signed `Receipt`. */
  ballots: '/v1/ballots',
  /** POST an upload of a PIR request: the answer's bytes. */
  creatives: '/v1/creatives',
  /** GET `/MANIFEST/DAY`: the `Openings`, among which a device looks for its ballot. */
  openings: '/v1/openings',
  /** GET: the `DemoNetwork`. Only a demo has this route. */
  demo: '/v1/demo',
} as const;

/** What every service answers. */
export const SERVICE_ROUTES = {
  health: '/healthz',
  ready: '/readyz',
  metrics: '/metrics',
} as const;

/** A file is asked for by its hash alone, so any cache may serve it. */
export function filePath(hash: string): string {
  return `${ROUTES.files}/${hash}`;
}
