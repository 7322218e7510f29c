// One end of a pick's channel. A message is numbered and saved when it is made, and is sent from
// there until the operator has it.
import { z } from 'zod';
import type { Core } from '#core/wasm-ride.js';
import { fromBase64, fromHex, Hash, hex, toBase64, toHex } from '../../protocol/bytes.ts';
import { asRefusal, Refusal } from '../../protocol/errors.ts';
import { encodeJson, parseJson } from '../../protocol/parse.ts';
import { isPassing } from '../../protocol/remote.ts';
import { type DriverMessage, PAD_BYTES, type RiderMessage } from '../../protocol/ride/channel.ts';
import { hasSigned, SIGNS } from '../../protocol/ride/record.ts';
import type { Role } from '../../protocol/ride/terms.ts';
import { CERTIFICATE, type Certificate } from '../../protocol/ride/tickets.ts';
import { openDocument, type Signed } from '../../protocol/signed.ts';
import { dayOf } from '../../protocol/time.ts';
import type { App } from './app.ts';
import type { Ticket } from './tickets.ts';

/** How long to wait for a message that the other app sends without asking anyone. */
export const HANDSHAKE_MS = 45_000;

export const Line = z.object({
  pick: Hash,
  /** The pass's key, which signs the calls. */
  secret: hex(32),
  /** The core's state, once both keys are known. */
  channel: z.base64().nullable(),
  /** How many of ours the operator has, those that it may lack, and how many of theirs we have. */
  sent: z.int(),
  outbox: z.array(z.base64()),
  received: z.int(),
  quietSince: z.number().nullable(),
});
export type Line = z.infer<typeof Line>;

export function newLine(pick: string, { secret }: Ticket): Line {
  return { pick, secret, channel: null, sent: 0, outbox: [], received: 0, quietSince: null };
}

function channelOf(line: Line): Uint8Array {
  return fromBase64(line.channel ?? '');
}

export function send(core: Core, line: Line, message: RiderMessage | DriverMessage): void {
  const text = encodeJson(message);
  const padded = new Uint8Array(Math.ceil(text.length / PAD_BYTES) * PAD_BYTES).fill(0x20);
  padded.set(text);
  const number = line.sent + line.outbox.length;
  line.outbox.push(toBase64(core.sealMessage(channelOf(line), number, padded)));
}

/** Opens the next message, which must be of this type. */
export function expect<Message extends { type: string }, Type extends Message['type']>(
  core: Core,
  line: Line,
  sealed: Uint8Array,
  schema: z.ZodType<Message>,
  type: Type,
): Extract<Message, { type: Type }> {
  const text = core.openMessage(channelOf(line), line.received, sealed);
  const message = parseJson(schema, text, "the other side's message", 'bad_channel');
  if (message.type === type) return message as Extract<Message, { type: Type }>;
  throw new Refusal('bad_channel', `"${message.type}" came in place of "${type}"`);
}

export function proximityCode(core: Core, line: Line): string {
  return core.proximityCode(channelOf(line));
}

export function signHash(
  core: Core,
  ticket: Ticket,
  what: keyof typeof SIGNS,
  hash: string,
): string {
  return toHex(core.sign(fromHex(ticket.certificateSecret), SIGNS[what], fromHex(hash)));
}

interface Hello {
  certificate: Signed;
  signature: string;
}

export function hello(
  { core, role }: App,
  line: Line,
  ticket: Ticket,
): Hello & { type: 'hello'; version: 1 } {
  const signature = signHash(core, ticket, role, toHex(core.channelTranscript(channelOf(line))));
  return { type: 'hello', version: 1, certificate: ticket.certificate, signature };
}

/** The other side's certificate, if it is current and its key signed this very channel. */
export async function checkHello(
  app: App,
  line: Line,
  from: Role,
  said: Hello,
): Promise<Certificate> {
  const { core } = app;
  const { terms } = await app.operator.service();
  const signer = { name: 'the operator', key: terms.certificateKey };
  const certificate = openDocument(core, CERTIFICATE, said.certificate, [signer]);
  if (certificate.role !== from || Math.abs(certificate.day - dayOf(app.now())) > 1) {
    throw new Refusal('bad_channel', `the other side has no current ${from}'s certificate`);
  }
  const transcript = toHex(core.channelTranscript(channelOf(line)));
  if (!hasSigned(core, certificate.key, from, transcript, said.signature)) {
    throw new Refusal('bad_channel', `the ${from} did not sign this channel`);
  }
  return certificate;
}

/** What came of one exchange. After `over`, the line is of no more use. */
export type Turn = 'heard' | 'quiet' | { over: 'left' | 'failed'; detail: string };

/** Sends what is saved, then gives `hear` the next message. A refusal from `hear` ends the line. */
export async function exchange(
  { operator, now }: App,
  line: Line,
  patienceMs: number,
  hear: (message: Uint8Array) => Promise<void>,
): Promise<Turn> {
  const { pick, sent, outbox, received } = line;
  try {
    const input = { pick, sent, messages: outbox, received, close: false };
    const { state, messages } = await operator.call('relay', line.secret, input);
    Object.assign(line, { sent: sent + outbox.length, outbox: [] });
    if (messages[0] !== undefined) {
      await hear(fromBase64(messages[0]));
      Object.assign(line, { received: received + 1, quietSince: null });
      return 'heard';
    }
    if (state === 'closed') return { over: 'left', detail: '' };
    if (state === 'open') line.quietSince ??= now();
    const isOverdue = now() - (line.quietSince ?? now()) > patienceMs;
    return isOverdue ? { over: 'left', detail: 'no answer came in time' } : 'quiet';
  } catch (error) {
    return { over: 'failed', detail: finalRefusal(error).message };
  }
}

/** The refusal, if trying again cannot help. Anything else is thrown on, and the step is repeated. */
export function finalRefusal(error: unknown): Refusal {
  const refusal = asRefusal(error);
  // A proxy's or a captive portal's page is no word of the operator's.
  if (!refusal || isPassing(refusal) || refusal.code === 'bad_reply') throw error;
  return refusal;
}
