import type { Migration } from '../migrate.ts';
import { files } from './001-files.ts';
import { epochs } from './002-epochs.ts';
import { campaigns } from './003-campaigns.ts';
import { catalogs } from './004-catalogs.ts';
import { batches } from './005-batches.ts';
import { admission } from './006-admission.ts';
import { tallies } from './007-tallies.ts';
import { taxonomy } from './008-taxonomy.ts';
import { billing } from './009-billing.ts';
import { modules } from './010-modules.ts';
import { cash } from './011-cash.ts';
import { toll } from './012-toll.ts';
import { ride } from './013-ride.ts';
import { attest } from './014-attest.ts';

/** In order. A released migration never changes; add another. */
export const MIGRATIONS: Record<string, Migration> = {
  '001-files': files,
  '002-epochs': epochs,
  '003-campaigns': campaigns,
  '004-catalogs': catalogs,
  '005-batches': batches,
  '006-admission': admission,
  '007-tallies': tallies,
  '008-taxonomy': taxonomy,
  '009-billing': billing,
  '010-modules': modules,
  '011-cash': cash,
  '012-toll': toll,
  '013-ride': ride,
  '014-attest': attest,
};
