// Checking a case's evidence with nothing but the operator's public keys.
import { fromBase64 } from '../bytes.ts';
import { asRefusal } from '../errors.ts';
import type { CaseFile, Exhibit } from './cases.ts';
import type { TollCore } from './core.ts';
import { coreKey, type TollDirectory } from './keys.ts';

export interface Weighed {
  /** Null for an exhibit that proves nothing by itself, such as a note. */
  holds: boolean | null;
  finding: string;
}

const CONFLICTS = {
  two_slots: 'One token signed frames in two slots.',
  too_far: 'One token signed frames too far apart for one car.',
  none: 'The two frames do not contradict each other.',
};

export function weighEvidence(
  core: TollCore,
  directory: TollDirectory,
  { exhibits, account }: CaseFile,
): Weighed[] {
  function weigh(exhibit: Exhibit): Weighed {
    if (exhibit.type === 'note') return { holds: null, finding: exhibit.text };
    if (exhibit.type === 'frame') return { holds: null, finding: `A frame: ${exhibit.reason}.` };
    const listed = directory.keys.get(exhibit.kid);
    if (!listed) return { holds: false, finding: 'Its key is not in the directory.' };
    const key = coreKey(listed.terms);
    if (exhibit.type === 'conflict') {
      const found = core.checkEvidence(key, fromBase64(exhibit.first), fromBase64(exhibit.second));
      return { holds: found !== 'none', finding: CONFLICTS[found] };
    }
    const [item, frame] = [fromBase64(exhibit.item), fromBase64(exhibit.frame)];
    return account && core.checkRefundEvidence(key, account, item, frame)
      ? {
          holds: true,
          finding: "A token in this account's name signed a frame, and is among those handed back.",
        }
      : { holds: false, finding: 'The frame is not of a token that this account handed back.' };
  }

  return exhibits.map((exhibit) => {
    try {
      return weigh(exhibit);
    } catch (error) {
      const refusal = asRefusal(error);
      if (!refusal) throw error;
      return { holds: false, finding: `It is not sound: ${refusal.message}.` };
    }
  });
}
