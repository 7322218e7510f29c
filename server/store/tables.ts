// Every table's row type. Each is declared beside the queries that use it.

import type { BatchTables } from './batches.ts';
import type { CatalogTables } from './catalogs.ts';
import type { DeviceTables } from './devices.ts';
import type { FileTables } from './files.ts';
import type { ManifestTables } from './manifests.ts';
import type { RefusalTables } from './refusals.ts';
import type { TaxonomyTables } from './taxonomy.ts';
import type { TokenTables } from './tokens.ts';

export type Tables = FileTables &
  ManifestTables &
  CatalogTables &
  BatchTables &
  RefusalTables &
  TokenTables &
  DeviceTables &
  TaxonomyTables;
