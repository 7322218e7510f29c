// A trustee's claim that it was restored. Nothing can prove it, and it costs ballots, so it is
// bounded and stays on record under the trustee's name.
import type { Trustee } from '../../protocol/manifest.ts';
import { dateOf, dayOf } from '../../protocol/time.ts';
import type { Context } from '../context.ts';
import { noteSetback, type Problem } from '../epochs/errand.ts';
import { dropStock } from '../store/noise.ts';
import { raiseCutoff } from '../store/trustees.ts';

/** Returns the problem with a claim that is refused. The trustee's answers count all the same. */
export async function takeCutoff(
  context: Context,
  trustee: Trustee,
  cutoff: number | null,
): Promise<Problem | null> {
  if (cutoff === null) return null;
  const { store, now } = context;
  const claim = `${trustee.name} says that it was restored, and refuses ballots dated up to`;
  // One day is allowed for clocks that disagree.
  if (cutoff > dayOf(now()) + 1) {
    const problem = {
      code: 'bad_cutoff',
      detail: `${claim} a day after tomorrow; this is ignored`,
    };
    await noteSetback(context, trustee, { kind: 'cutoff', subject: 'refused' }, problem);
    return problem;
  }
  if (await raiseCutoff(store, trustee.key, cutoff)) {
    const subject = dateOf(cutoff);
    const problem = { code: 'restored', detail: `${claim} ${subject}` };
    await noteSetback(context, trustee, { kind: 'cutoff', subject }, problem);
    // A restore loses every noise seed, so no batch may take what is in stock.
    await dropStock(store, trustee.key);
  }
  return null;
}
