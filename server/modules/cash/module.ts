import { keyRoutes } from '../key-directory.ts';
import type { Module } from '../module.ts';
import { expiryJob } from './expiry.ts';
import { cashRoutes } from './routes.ts';

export const cashModule: Module = {
  routes: (context) => [keyRoutes(context, 'cash'), cashRoutes(context)],
  jobs: [expiryJob],
  pages: ['wallet', 'till'],
};
