// The directory: the one reply that changes, and that tells a device which files to fetch.
import { Router } from 'express';
import { Refusal } from '../../protocol/errors.ts';
import type { Directory } from '../../protocol/network.ts';
import { ROUTES } from '../../protocol/routes.ts';
import type { Context } from '../context.ts';
import { countryOf } from '../geoip.ts';
import { currentCatalogs } from '../store/catalogs.ts';
import { epochInForce } from './publish.ts';

export function catalogRoutes(context: Context): Router {
  return Router().get(ROUTES.directory, async (request, response) => {
    const epoch = await epochInForce(context);
    const catalogs = await currentCatalogs(context.store, epoch.id);
    if (catalogs.length === 0) {
      throw new Refusal('not_ready', "the epoch's first catalog is still being built", 10);
    }
    response.json({
      version: 1,
      manifest: epoch.file,
      editions: catalogs.map(({ edition, file, market }) => ({
        edition,
        catalog: file,
        ...market,
      })),
      country: countryOf(context, request),
    } satisfies Directory);
  });
}
