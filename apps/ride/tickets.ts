// A ticket is a pass and a certificate. One serves one request, or one driver's session.
import { z } from 'zod';
import { fromBase64, fromHex, hex, toBase64, toHex } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import { DAILY_TICKETS } from '../../protocol/ride/terms.ts';
import { type Car, CERTIFICATE, Pass } from '../../protocol/ride/tickets.ts';
import { openDocument, Signed } from '../../protocol/signed.ts';
import { Day } from '../../protocol/time.ts';
import type { App } from './app.ts';

export const Ticket = z.object({
  secret: hex(32),
  pass: Pass,
  certificateSecret: hex(32),
  certificate: Signed,
});
export type Ticket = z.infer<typeof Ticket>;

/** A day's request. The operator answers no other that day, so it is saved before it is sent. */
export const Order = z.object({
  day: Day,
  blinding: z.base64(),
  passes: z.base64(),
  certificateSecrets: z.array(hex(32)),
});
export type Order = z.infer<typeof Order>;

export function keyOf({ core }: App, secret: string): string {
  return toHex(core.signingPublicKey(fromHex(secret)));
}

export function newOrder({ core, role }: App, day: number): Order {
  const length = DAILY_TICKETS[role];
  const { state, request } = core.requestPasses(length);
  const certificateSecrets = Array.from({ length }, () => toHex(core.newSigningKey()));
  return { day, blinding: toBase64(state), passes: toBase64(request), certificateSecrets };
}

export async function fetchTickets(
  app: App,
  account: { secret: string; car?: Car | undefined },
  { day, blinding, passes, certificateSecrets }: Order,
): Promise<Ticket[]> {
  const { core, role, operator } = app;
  const { terms } = await operator.service();
  const keys = certificateSecrets.map((secret) => keyOf(app, secret));
  const reply = await operator.call('tickets', account.secret, { day, passes, certificates: keys });
  const { band } = reply;
  const [state, response] = [fromBase64(blinding), fromBase64(reply.passes)];
  const signer = { name: 'the operator', key: terms.certificateKey };
  return core
    .finishPasses(state, fromHex(terms.passKey), role, day, band, response)
    .map(({ signingKey, token }, index) => {
      const certificate = reply.certificates[index] ?? { body: '', signatures: [] };
      openDocument(core, CERTIFICATE, certificate, [signer]);
      // Anything more in a certificate would be shown to every partner.
      const asked = { version: 1, key: keys[index], role, day, car: account.car };
      if (certificate.body !== JSON.stringify(asked)) {
        throw new Refusal('bad_reply', 'a certificate says something other than was asked');
      }
      return {
        secret: toHex(signingKey),
        pass: { day, band, token: toHex(token) },
        certificateSecret: certificateSecrets[index] as string,
        certificate,
      };
    });
}
