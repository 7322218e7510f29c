// Every table's row type. Each is declared beside the queries that use it.

import type { AdTables } from './ads.ts';
import type { AdvertiserTables } from './advertisers.ts';
import type { AttestTables } from './attest/tables.ts';
import type { AuditTables } from './audit.ts';
import type { BalanceTables } from './balances.ts';
import type { BatchTables } from './batches.ts';
import type { CampaignTables } from './campaigns.ts';
import type { CashTables } from './cash/tables.ts';
import type { CatalogTables } from './catalogs.ts';
import type { ChargeTables } from './charges.ts';
import type { DeviceTables } from './devices.ts';
import type { FileTables } from './files.ts';
import type { InvoiceTables } from './invoices.ts';
import type { ManifestTables } from './manifests.ts';
import type { ModuleKeyTables } from './module-keys.ts';
import type { NoiseTables } from './noise.ts';
import type { PlanTables } from './plans.ts';
import type { RateTables } from './rates.ts';
import type { RefusalTables } from './refusals.ts';
import type { RequestTables } from './requests.ts';
import type { RideTables } from './ride/tables.ts';
import type { SpentTables } from './spent.ts';
import type { TaxonomyTables } from './taxonomy.ts';
import type { TokenTables } from './tokens.ts';
import type { TollTables } from './toll/tables.ts';
import type { TrusteeTables } from './trustees.ts';
import type { UserTables } from './users.ts';

export type Tables = FileTables &
  AdTables &
  AdvertiserTables &
  AuditTables &
  BalanceTables &
  CampaignTables &
  ChargeTables &
  RateTables &
  InvoiceTables &
  UserTables &
  ManifestTables &
  PlanTables &
  TrusteeTables &
  NoiseTables &
  RequestTables &
  SpentTables &
  CatalogTables &
  BatchTables &
  RefusalTables &
  TokenTables &
  DeviceTables &
  TaxonomyTables &
  ModuleKeyTables &
  CashTables &
  TollTables &
  RideTables &
  AttestTables;
