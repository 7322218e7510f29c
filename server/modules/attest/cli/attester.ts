// For commands that attest as the car in a folder that `blindtab attest join` made.
import { type Attester, attesterOf } from '../../../../apps/attest/answer.ts';
import { processClock } from '../../../../host/clock.ts';
import { folderShelf } from '../../cli/folder-shelf.ts';

export function folderAttester(dir: string): Attester {
  return async (...asked) => {
    const core = await import('#core/attest.js');
    return attesterOf({ core, shelf: folderShelf(dir), now: processClock })(...asked);
  };
}
