import type { Migration } from '../migrate.ts';
import { files } from './001-files.ts';
import { epochs } from './002-epochs.ts';
import { catalogs } from './004-catalogs.ts';
import { batches } from './005-batches.ts';
import { admission } from './006-admission.ts';
import { taxonomy } from './008-taxonomy.ts';

/** In order. A released migration never changes; add another. */
export const MIGRATIONS: Record<string, Migration> = {
  '001-files': files,

  '002-epochs': epochs,

  '004-catalogs': catalogs,

  '005-batches': batches,

  '006-admission': admission,

  '008-taxonomy': taxonomy,
};
