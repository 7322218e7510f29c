import { keyRoutes } from '../key-directory.ts';
import type { Module } from '../module.ts';
import { eraseJob } from './erase.ts';
import { rideRoutes } from './routes.ts';

export const rideModule: Module = {
  routes: (context) => [keyRoutes(context, 'ride'), rideRoutes(context)],
  jobs: [eraseJob],
  // A page's wallet, till and vehicle are those of its own origin, wherever the bank and issuer are.
  pages: ['rider', 'driver', 'wallet', 'till', 'attest'],
};
