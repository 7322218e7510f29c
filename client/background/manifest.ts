// The manifest is what secrecy rests on, so it is checked against the build's pins alone.
import { Refusal } from '../../protocol/errors.ts';
import { MANIFEST, type Manifest } from '../../protocol/manifest.ts';
import { parseJson } from '../../protocol/parse.ts';
import { documentId, openDocument, Signed } from '../../protocol/signed.ts';
import { dateOf, dayOf } from '../../protocol/time.ts';
import type { Network } from '../store/network.ts';
import { download, keepFile } from './files.ts';
import type { Run } from './run.ts';

const MAX_MANIFEST_BYTES = 64 * 2 ** 10;

export type Epoch = Pick<Network, 'manifestId' | 'manifestFile' | 'manifest'>;

export async function loadEpoch(run: Run, file: string, held: Epoch | null): Promise<Epoch> {
  const epoch = held?.manifestFile === file ? held : await fetchEpoch(run, file);
  const { manifestId, manifest } = epoch;
  if (held && manifestId !== held.manifestId && manifest.firstDay <= held.manifest.lastDay) {
    throw new Refusal(
      'bad_manifest',
      'the manifest does not follow the one that this device holds',
    );
  }
  if (!coversToday(run, epoch)) {
    const period = `${dateOf(manifest.firstDay)} to ${dateOf(manifest.lastDay)}`;
    throw new Refusal('bad_manifest', `the manifest is for ${period}; check this device's clock`);
  }
  checkPins(run, manifest);
  return { manifestId, manifestFile: file, manifest };
}

export function coversToday({ now }: Run, { manifest }: Epoch): boolean {
  const today = dayOf(now());
  return manifest.firstDay <= today && today <= manifest.lastDay;
}

export function loadKeys(run: Run, { keys, rules }: Manifest): Promise<Uint8Array> {
  return keepFile(run, 'keys', keys, run.core.ballotShape(rules).keyBytes);
}

async function fetchEpoch(run: Run, file: string): Promise<Epoch> {
  const bytes = await download(run, 'manifest', file, MAX_MANIFEST_BYTES);
  const signed = parseJson(Signed, bytes, 'the manifest', 'bad_manifest');
  const manifest = openDocument(run.core, MANIFEST, signed, run.pins.trustees);
  return { manifestId: documentId(run.core, signed.body), manifestFile: file, manifest };
}

export function checkPins({ pins }: Run, { trustees, rules, minBatch }: Manifest): void {
  const pinned = new Set(pins.trustees.map(({ key }) => key));
  if (trustees.length !== pinned.size || !trustees.every(({ key }) => pinned.has(key))) {
    throw new Refusal('bad_manifest', 'the manifest lists other trustees than this build pins');
  }
  const found = { minBatch, viewSigma: rules.viewSigma, flagSigma: rules.flagSigma };
  for (const name of ['minBatch', 'viewSigma', 'flagSigma'] as const) {
    if (found[name] < pins.floors[name]) {
      throw new Refusal(
        'bad_manifest',
        `the manifest's ${name} is ${found[name]}; this build needs at least ${pins.floors[name]}`,
      );
    }
  }
}
