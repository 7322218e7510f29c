// The two routes on which a device names itself.
import { type Request, Router } from 'express';
import * as core from '#core/node.js';
import { readBody } from '../../host/http.ts';
import { ENROLMENT, TOKEN_REQUEST, type TokenReply } from '../../protocol/admission.ts';
import { toBase64 } from '../../protocol/bytes.ts';
import { parseJson } from '../../protocol/parse.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { type DocumentKind, openDocument, peekDocument, Signed } from '../../protocol/signed.ts';
import type { Context } from '../context.ts';
import { addressOf } from './address.ts';
import { enrol } from './enrol.ts';
import { issueTokens } from './issue.ts';

const MAX_REQUEST_BYTES = 8192;

export function admissionRoutes(context: Context): Router {
  return Router()
    .post(ROUTES.devices, async (request, response) => {
      await enrol(context, await readSigned(request, ENROLMENT), addressOf(request));
      response.status(204).end();
    })
    .post(ROUTES.tokens, async (request, response) => {
      const reply = await issueTokens(context, await readSigned(request, TOKEN_REQUEST));
      response.json({ version: 1, reply: toBase64(reply) } satisfies TokenReply);
    });
}

/** A document that is signed by the device it names. */
async function readSigned<T extends { device: string }>(
  request: Request,
  kind: DocumentKind<T>,
): Promise<T> {
  const signed = parseJson(Signed, await readBody(request, MAX_REQUEST_BYTES), `the ${kind.name}`);
  const { device } = peekDocument(kind, signed);
  return openDocument(core, kind, signed, [{ name: 'its device', key: device }]);
}
