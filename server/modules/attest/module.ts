import { dropAttestations } from '../../store/attest/attestations.ts';
import { dropInvitations } from '../../store/attest/vehicles.ts';
import type { Module } from '../module.ts';
import { refreshPublicFiles } from './public-files.ts';
import { adminRoutes, publicRoutes } from './routes.ts';

export const attestModule: Module = {
  routes: (context, runJobs) => [publicRoutes(context), adminRoutes(context, runJobs)],
  jobs: [
    {
      name: 'attest-expiry',
      async run({ store, now }) {
        await dropAttestations(store, now());
        await dropInvitations(store, now());
      },
    },
    // Each process may have a folder of its own.
    { name: 'attest-public-files', shared: true, run: refreshPublicFiles },
  ],
  pages: ['attest'],
};
