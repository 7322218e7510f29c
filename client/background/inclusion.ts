import { Refusal } from '../../protocol/errors.ts';
import type { Inclusion } from '../api/activity.ts';
import type { Run } from './run.ts';

export async function checkInclusion(_run: Run, _sha256: string): Promise<Inclusion> {
  throw new Refusal('not_ready', 'the server does not list opened batches yet');
}
