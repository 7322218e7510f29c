// Every refusal has a code that never changes. Over HTTP it travels as an RFC 9457 problem.
import { z } from 'zod';

/** Each code with its HTTP status. The core's errors use the same codes. */
export const ERROR_STATUS = {
  // Any request or file
  bad_request: 400,
  bad_length: 400,
  bad_encoding: 400,
  unknown_version: 400,
  bad_signature: 401,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  rate_limited: 429,
  internal: 500,
  unreachable: 502,
  busy: 503,
  not_ready: 503,

  // Admission
  bad_token: 403,
  bad_token_request: 400,
  token_spent: 409,
  bad_invitation: 403,
  unknown_device: 403,
  device_revoked: 403,
  already_issued: 409,
  stale_request: 409,
  too_early: 425,
  too_slow: 408,

  // Ballots
  wrong_manifest: 400,
  bad_proof: 422,
  bad_rules: 400,
  bad_entries: 400,
  bad_header: 400,
  bad_pad: 400,
  bad_bucket: 400,
  epoch_ended: 410,

  // Catalogs and delivery
  stale_catalog: 409,
  bad_catalog: 422,
  bad_reply: 502,
  bad_pir_params: 422,
  bad_choice: 400,
  bad_record: 422,
  out_of_memory: 503,

  // Trustees and tallies
  bad_manifest: 422,
  bad_key_share: 422,
  bad_noise: 422,
  bad_tag: 422,
  repeated_key: 422,
  bad_batch: 422,
  bad_share: 422,
  corrupt_batch: 422,
  bad_totals: 422,
  bad_passphrase: 401,
  bad_fingerprint: 422,
  bad_log: 422,
  bad_bundle: 422,
  replayed: 409,
  against_policy: 403,
  overlapping_epoch: 409,
  unknown_epoch: 404,
  bad_batch_size: 422,
  future_ballot: 422,
  ballot_spent: 409,
  noise_spent: 409,
  before_restore: 410,

  // Campaigns and reports
  bad_campaign_file: 422,
  bad_taxonomy: 422,

  // Key directories
  bad_directory: 422,
  forked_directory: 409,

  // Cash
  bad_registration: 422,
  bad_offer: 422,
  bad_coin: 422,
  bad_payment: 422,
  underpaid: 422,
  wrong_bank: 422,
  coin_expired: 410,
  coin_revoked: 410,
  coin_spent: 409,
  bill_paid: 409,
  no_exact_change: 409,
  session_ended: 410,
  // Not 421, which `fetch` answers by itself with a second try.
  wrong_replica: 409,
  account_frozen: 403,
  key_halted: 409,
  over_limit: 409,
  insufficient_funds: 402,

  // Tolls
  bad_frame: 422,
  bad_key: 422,
  low_balance: 402,
  no_tokens: 409,
  unsafe_frame: 409,
  month_closed: 410,

  // Rides
  bad_city: 422,
  wrong_city: 409,
  off_map: 422,
  no_route: 422,
  zone_too_wide: 422,
  bad_opening: 422,
  bad_channel: 422,
  driver_taken: 409,

  // Attestation
  bad_basename: 400,
  bad_tpm_command: 400,
  bad_join: 422,
  bad_credential: 422,
  bad_attestation: 422,
  bad_revocation_list: 422,
  stale_revocation_list: 409,
  wrong_issuer: 409,
  vehicle_revoked: 403,
  vehicle_taken: 409,
  attestation_required: 403,
  unverified_frame: 422,
  expired_frame: 422,
  replayed_frame: 409,

  // Set-up
  bad_config: 400,
  bad_backup: 400,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

/** A refusal whose message is fit to show: it names the cause and holds no secret. */
export class Refusal extends Error {
  readonly code: ErrorCode;
  /** Seconds after which the same request may succeed. */
  readonly retryAfter: number | undefined;

  constructor(code: ErrorCode, message: string, retryAfter?: number) {
    super(message);
    this.name = 'Refusal';
    this.code = code;
    this.retryAfter = retryAfter;
  }
}

export function isErrorCode(code: unknown): code is ErrorCode {
  return typeof code === 'string' && Object.hasOwn(ERROR_STATUS, code);
}

/** The refusal behind an error of ours or of the core's; null for a fault. */
export function asRefusal(error: unknown): Refusal | null {
  if (error instanceof Refusal) return error;
  if (error instanceof Error && 'code' in error && isErrorCode(error.code)) {
    return new Refusal(error.code, error.message);
  }
  return null;
}

export const Problem = z.object({ status: z.int(), code: z.string(), detail: z.string() });
export type Problem = z.infer<typeof Problem>;

/** The refusal in a failed reply. Anything else, such as a proxy's page, counts as unreachable. */
export async function readRefusal(response: Response): Promise<Refusal> {
  const problem = Problem.safeParse(await response.json().catch(() => null)).data;
  const retryAfter = Number(response.headers.get('retry-after')) || undefined;
  return problem && isErrorCode(problem.code)
    ? new Refusal(problem.code, problem.detail, retryAfter)
    : new Refusal('unreachable', `the server answered ${response.status}`, retryAfter);
}
