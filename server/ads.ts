// The ad network's part of the server.
import { admissionRoutes } from './admission/routes.ts';
import { apiRoutes } from './api/routes.ts';
import { ballotRoutes } from './ballots/routes.ts';
import { catalogRoutes } from './catalog/routes.ts';
import { deliveryRoutes } from './delivery/routes.ts';
import { fileRoutes } from './files/routes.ts';
import { loadGeoip } from './geoip.ts';
import { serviceRoutes } from './http/service.ts';
import { JOBS } from './jobs/all.ts';
import type { Module } from './modules/module.ts';
import { tallyRoutes } from './tally/routes.ts';

export const adsModule: Module = {
  routes(context, runJobs) {
    loadGeoip(context);
    return [
      serviceRoutes(context),
      fileRoutes(context),
      catalogRoutes(context),
      admissionRoutes(context),
      ballotRoutes(context),
      deliveryRoutes(context),
      apiRoutes(context),
      tallyRoutes(context, runJobs),
    ];
  },
  jobs: JOBS,
  pages: ['console'],
};
