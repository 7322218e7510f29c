// A device signs two requests: one to enrol, and one an epoch for its blind day tokens.
// Nothing else that it sends carries its key.
import { z } from 'zod';
import { base64, Hash, PublicKey } from './bytes.ts';
import type { DocumentKind } from './signed.ts';
import { Day } from './time.ts';

/** A 32-byte nonce, then the 64-byte POPRF output. */
export const TOKEN_BYTES = 96;
export const TOKEN_NONCE_BYTES = 32;

export const Enrolment = z.object({
  version: z.literal(1),
  device: PublicKey,
  invitation: z.string().max(100).optional(),
});
export const ENROLMENT: DocumentKind<z.infer<typeof Enrolment>> = {
  name: 'enrolment',
  schema: Enrolment,
};

/** Asks for each day from `firstDay` to the manifest's last. Only the same request may repeat. */
export const TokenRequest = z.object({
  version: z.literal(1),
  device: PublicKey,
  manifest: Hash,
  firstDay: Day,
  request: base64(4096),
});
export const TOKEN_REQUEST: DocumentKind<z.infer<typeof TokenRequest>> = {
  name: 'token request',
  schema: TokenRequest,
};

export const TokenReply = z.object({ version: z.literal(1), reply: base64(8192) });
export type TokenReply = z.infer<typeof TokenReply>;
