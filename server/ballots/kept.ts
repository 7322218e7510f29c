// Ballots that the operator keeps so that an auditor can recheck every proof and sum.
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { sha256 } from '#core/node.js';
import { writePrivateFile } from '../../host/files.ts';
import { toHex } from '../../protocol/bytes.ts';

/** Named by the whole tag, so a refused ballot that repeats a K cannot replace the counted one. */
export function keptBallotPath(dir: string, manifest: string, tag: Uint8Array): string {
  return join(dir, manifest, `${toHex(sha256(tag))}.ballot`);
}

export async function keepBallot(
  dir: string,
  manifest: string,
  { tag, ballot }: { tag: Uint8Array; ballot: Uint8Array },
): Promise<void> {
  const path = keptBallotPath(dir, manifest, tag);
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await writePrivateFile(path, ballot);
}
