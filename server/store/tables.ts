// Every table's row type. Each is declared beside the queries that use it.
import type { BatchTables } from './batches.ts';
import type { CatalogTables } from './catalogs.ts';
import type { FileTables } from './files.ts';
import type { ManifestTables } from './manifests.ts';
import type { TaxonomyTables } from './taxonomy.ts';

export type Tables = FileTables & ManifestTables & CatalogTables & BatchTables & TaxonomyTables;
