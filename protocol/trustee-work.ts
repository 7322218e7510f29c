// All that passes between the operator and a trustee: a parcel of work, and a parcel of answers.
//
// Work lists what is outstanding, so a lost parcel costs nothing: the next one asks again. Doing a
// task twice gives nothing new away. Answers quote the work's ticket, which is good once.
import { z } from 'zod';
import { Hash, hex, PublicKey, Signature } from './bytes.ts';
import { type DocumentKind, Signed } from './signed.ts';
import { Day } from './time.ts';
import { Serial } from './trustee-batch.ts';

export const TRUSTEE_ROUTES = {
  /** GET: the signed `Charter`. */
  charter: '/v1/charter',
  /** GET `/KEY`: the `Ticket` that this trustee's next answers must quote. */
  tickets: '/v1/trustee-tickets',
  /** POST a parcel of `Answers`, which may be empty: a parcel of `Work`. */
  exchange: '/v1/trustee-exchange',
} as const;

export const MAX_TASKS = 64;
/** The most unspent noise ballots that a trustee keeps for one epoch. */
export const MAX_NOISE_STOCK = 128;

const Serials = z.array(Serial).max(MAX_NOISE_STOCK);

export const Ticket = z.object({ version: z.literal(1), ticket: hex(16) });
export type Ticket = z.infer<typeof Ticket>;

/** A task's `subject` is the id of a plan, a manifest or a request, or the serial to audit. */
export const Task = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('key_share'), subject: Hash, plan: Signed }),
  z.object({
    kind: z.literal('manifest'),
    subject: Hash,
    /** Files, in the order of the plan's trustees. */
    shares: z.array(Hash).max(5),
    /** The operator's signature on the plan's text as a `FINAL_PLAN`. */
    final: Signature,
  }),
  z.object({
    kind: z.literal('noise'),
    subject: Hash,
    /** This trustee's noise that the server would put in a batch. */
    stock: Serials,
    /** The rest that the server has: drawn for an audit, or in a batch that is not final. */
    reserved: Serials,
    wanted: z.int().min(0).max(MAX_NOISE_STOCK),
  }),
  z.object({ kind: z.literal('audit'), subject: Serial }),
  /** The subject is also the file of the request's body. */
  z.object({ kind: z.literal('batch'), subject: Hash }),
]);
export type Task = z.infer<typeof Task>;
export type TaskKind = Task['kind'];
export type TaskOf<Kind extends TaskKind> = Extract<Task, { kind: Kind }>;

export const Work = z.object({
  version: z.literal(1),
  trustee: PublicKey,
  ticket: Ticket.shape.ticket,
  /** The id of the answers to which this is the reply. Null in a file. */
  replyTo: Hash.nullable(),
  /** The last request that the server knows this trustee to have opened. */
  lastOpened: Hash.nullable(),
  tasks: z.array(Task).max(MAX_TASKS),
});
export type Work = z.infer<typeof Work>;
export const WORK: DocumentKind<Work> = { name: 'trustee work', schema: Work };

export const Answer = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('key_share'), subject: Hash, share: Hash }),
  z.object({ kind: z.literal('manifest'), subject: Hash, signature: Signature }),
  z.object({
    kind: z.literal('noise'),
    subject: Hash,
    ballots: z.array(Signed).max(MAX_NOISE_STOCK),
    /** Serials in stock that the trustee would refuse: it has spent them, or was restored. */
    withdrawn: Serials,
  }),
  z.object({ kind: z.literal('audit'), subject: Serial, seed: hex(32) }),
  z.object({ kind: z.literal('batch'), subject: Hash, share: Hash, signature: Signature }),
  z.object({
    kind: z.literal('refusal'),
    subject: z.union([Hash, Serial]),
    task: z.enum(['key_share', 'manifest', 'noise', 'audit', 'batch']),
    code: z.string().regex(/^[a-z_]{1,40}$/),
    detail: z.string().max(500),
    /** The `FINAL_PLAN` that a refused plan overlaps. A restored server may have lost it. */
    signedPlan: Signed.optional(),
  }),
]);
export type Answer = z.infer<typeof Answer>;
export type AnswerOf<Kind extends Answer['kind']> = Extract<Answer, { kind: Kind }>;

export const Answers = z.object({
  version: z.literal(1),
  trustee: PublicKey,
  operator: PublicKey,
  ticket: Ticket.shape.ticket,
  /** Random, so that an old reply cannot pass for the reply to these answers. */
  nonce: hex(16),
  /** After a restore, the trustee refuses every ballot dated up to this day. */
  cutoff: Day.nullable(),
  /**
   * What it opened after the work's `lastOpened`, oldest first. `keys` is the file of the ballots'
   * K, or null if the work itself held the request.
   */
  opened: z.array(z.object({ request: Hash, manifest: Hash, keys: Hash.nullable() })).max(256),
  answers: z.array(Answer).max(MAX_TASKS),
});
export type Answers = z.infer<typeof Answers>;
export const ANSWERS: DocumentKind<Answers> = { name: 'trustee answers', schema: Answers };
