// The routes of gantries. Every request is signed by the gantry's key.
import { Router } from 'express';
import { Counter } from 'prom-client';
import { Refusal } from '../../../../protocol/errors.ts';
import { type DocumentKind, openDocument, Signed } from '../../../../protocol/signed.ts';
import { BATCH, LIVE_CHECK, MAX_GANTRY_BODY_BYTES } from '../../../../protocol/toll/gantry.ts';
import { TOLL_ROUTES } from '../../../../protocol/toll/routes.ts';
import { jsonRoute } from '../../../http/json.ts';
import { type GantryRow, gantryByKey } from '../../../store/toll/gantries.ts';
import { core } from '../core.ts';
import { takeBatch } from '../gantries.ts';
import { liveChecker } from '../live.ts';
import type { Toll } from '../toll.ts';

export function gantryRoutes(toll: Toll): Router {
  const check = liveChecker(toll);
  const checks = new Counter({
    name: 'blindtab_toll_checks_total',
    help: 'Cars that had a live check',
    labelNames: ['verdict'],
    registers: [toll.context.metrics],
  });

  async function open<T>(kind: DocumentKind<T>, signed: Signed): Promise<[GantryRow, T]> {
    const gantry = await gantryByKey(toll.store, signed.signatures[0]?.key ?? '');
    if (!gantry || gantry.retired)
      throw new Refusal('unauthorized', 'no working gantry has that key');
    return [gantry, openDocument(core, kind, signed, [gantry])];
  }

  return Router()
    .post(
      TOLL_ROUTES.check,
      jsonRoute(Signed, MAX_GANTRY_BODY_BYTES, async (signed) => {
        const [gantry, { sightings }] = await open(LIVE_CHECK, signed);
        const verdicts = await Promise.all(
          sightings.map((sighting) => check({ gantry, sighting })),
        );
        for (const verdict of verdicts) checks.inc({ verdict });
        return { verdicts };
      }),
    )
    .post(
      TOLL_ROUTES.batches,
      jsonRoute(Signed, MAX_GANTRY_BODY_BYTES, async (signed) => {
        const [gantry, batch] = await open(BATCH, signed);
        await takeBatch(toll, gantry, batch, signed.body);
        return { number: batch.number };
      }),
    );
}
