// The live check. Cars from all gantries share a batch of proofs and one commit.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { MAX_SIGHTINGS, type Verdict } from '../../../protocol/toll/gantry.ts';
import { grouped } from '../../../protocol/toll/grouping.ts';
import { atomically } from '../../store/open.ts';
import { type Report, recordFindings, verdictOn, verifyReports } from './hearing.ts';
import type { Toll } from './toll.ts';

/** One transaction. An `ok` is on disk before it is given. */
export async function checkLive(toll: Toll, reports: readonly Report[]): Promise<Verdict[]> {
  const findings = await verifyReports(toll, reports);
  await atomically(toll.store, (tx) => recordFindings(tx, findings));
  return findings.map(verdictOn);
}

export function liveChecker(toll: Toll): (report: Report) => Promise<Verdict> {
  return grouped({
    size: MAX_SIGHTINGS,
    backlog: 20 * MAX_SIGHTINGS,
    // Lets the server read every request that came during the last commit.
    pause: () => nextTurn(),
    handle: (reports: Report[]) => checkLive(toll, reports),
  });
}
