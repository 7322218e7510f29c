import type { AttestationTables } from './attestations.ts';
import type { GateTables } from './gate.ts';
import type { IssuerTables } from './issuer.ts';
import type { VehicleTables } from './vehicles.ts';

export type AttestTables = IssuerTables & VehicleTables & AttestationTables & GateTables;
