// The issuer over HTTP.
import { type Response, Router } from 'express';
import { z } from 'zod';
import { epochBasename } from '#core/attest.js';
import { readBody } from '../../../host/http.ts';
import {
  ATTEST_ROUTES,
  ATTESTATION_BYTES,
  Enrolment,
  InvitationRequest,
  type IssuerStatus,
  JOIN_REQUEST_BYTES,
  RevocationRequest,
  ServiceName,
  VehicleRef,
  VehicleRequest,
} from '../../../protocol/attest/messages.ts';
import { fromBase64, Hash } from '../../../protocol/bytes.ts';
import { adminPath } from '../../../protocol/modules.ts';
import { parse } from '../../../protocol/parse.ts';
import type { Context } from '../../context.ts';
import { requireAdmin } from '../../http/admin.ts';
import { jsonRoute } from '../../http/json.ts';
import { keepAttestation, keptAttestation } from './attestations.ts';
import { answerJoin, enrol, enrolByInvitation, invite, joinNonce } from './enrolment.ts';
import { readIssuer } from './issuer.ts';
import { revokeKey, revokePseudonym } from './revocation.ts';

const MAX_JSON_BYTES = 8192;
const version = 1;

const Scope = z.object({
  service: ServiceName,
  epoch: z
    .string()
    .regex(/^\d{1,15}$/, 'needs a whole number')
    .transform(Number),
});

function sendBytes(response: Response, bytes: Uint8Array): void {
  response
    .type('application/octet-stream')
    .send(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
}

export function publicRoutes(context: Context): Router {
  const { store, config } = context;
  return Router()
    .get(ATTEST_ROUTES.status, async (_request, response) => {
      const { id, serial } = await readIssuer(store, 'id', 'serial');
      response.json({
        version,
        issuer: id,
        serial,
        services: config.attest.services,
      } satisfies IssuerStatus);
    })
    .get(ATTEST_ROUTES.key, async (_request, response) => {
      sendBytes(response, (await readIssuer(store, 'public_key')).public_key);
    })
    .get(ATTEST_ROUTES.list, async (_request, response) => {
      sendBytes(response, (await readIssuer(store, 'list')).list);
    })
    .post(
      ATTEST_ROUTES.enrol,
      jsonRoute(Enrolment, MAX_JSON_BYTES, async ({ endorsementKey, code }) => ({
        version,
        vehicle: await enrolByInvitation(context, fromBase64(endorsementKey), code),
      })),
    )
    .post(
      ATTEST_ROUTES.nonce,
      jsonRoute(VehicleRef, MAX_JSON_BYTES, async ({ vehicle }) => ({
        version,
        nonce: await joinNonce(context, vehicle),
      })),
    )
    .post(ATTEST_ROUTES.join, async (request, response) => {
      sendBytes(response, await answerJoin(context, await readBody(request, JOIN_REQUEST_BYTES)));
    })
    .post(ATTEST_ROUTES.attestations, async (request, response) => {
      const { service, epoch } = parse(Scope, request.query, 'the query');
      const body = await readBody(request, ATTESTATION_BYTES);
      response.json({ version, attestation: await keepAttestation(context, service, epoch, body) });
    })
    .get(`${ATTEST_ROUTES.attestations}/:id`, async (request, response) => {
      const { body } = await keptAttestation(context, parse(Hash, request.params.id, 'the id'));
      sendBytes(response.set('Cache-Control', 'public, max-age=3600, immutable'), body);
    });
}

export function adminRoutes(context: Context, runJobs: () => Promise<void>): Router {
  async function revoke({
    leaked,
    attestation = '',
  }: z.infer<typeof RevocationRequest>): Promise<number> {
    if (leaked !== undefined) return revokeKey(context, fromBase64(leaked));
    const { service, epoch, body } = await keptAttestation(context, attestation);
    return revokePseudonym(context, epochBasename(service, epoch), body);
  }

  return Router()
    .use(adminPath('attest'), requireAdmin(context))
    .post(
      ATTEST_ROUTES.vehicles,
      jsonRoute(VehicleRequest, MAX_JSON_BYTES, async ({ endorsementKey, label }) => ({
        version,
        vehicle: await enrol(context, fromBase64(endorsementKey), label),
      })),
    )
    .post(
      ATTEST_ROUTES.invitations,
      jsonRoute(InvitationRequest, MAX_JSON_BYTES, async (terms) => ({
        version,
        ...(await invite(context, terms)),
      })),
    )
    .post(
      ATTEST_ROUTES.revocations,
      jsonRoute(RevocationRequest, MAX_JSON_BYTES, async (request) => {
        const serial = await revoke(request);
        await runJobs();
        return { version, serial };
      }),
    );
}
