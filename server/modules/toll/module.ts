import { keyRoutes } from '../key-directory.ts';
import type { Module } from '../module.ts';
import { advanceMonths } from './months.ts';
import { driverRoutes } from './routes/driver.ts';
import { gantryRoutes } from './routes/gantry.ts';
import { operatorRoutes } from './routes/operator.ts';
import { openToll } from './toll.ts';

export const tollModule: Module = {
  routes(context) {
    const toll = openToll(context);
    return [
      gantryRoutes(toll),
      driverRoutes(toll),
      operatorRoutes(toll),
      keyRoutes(context, 'toll'),
    ];
  },
  jobs: [{ name: 'toll-months', run: (context) => advanceMonths(openToll(context)) }],
  // A driver's cash and attested car must be saved under this origin.
  pages: ['toll', 'toll-operator', 'wallet', 'attest'],
};
