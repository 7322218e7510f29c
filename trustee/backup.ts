// A backup holds the signing key, the epochs' seeds and the log. It holds no noise seed and no spent
// set: either would be stale when it is needed, and a stale one is worse than none.
import { z } from 'zod';
import { processClock } from '../host/clock.ts';
import { Hash } from '../protocol/bytes.ts';
import { Day, dateOf, dayOf } from '../protocol/time.ts';
import { eraseExpired } from './epochs.ts';
import { findMembership, Membership, makeEmptyFolder } from './folder.ts';
import { readEnvelope, Secrets, writeEnvelope } from './keys.ts';
import { checkLog, record } from './log.ts';
import {
  cutoffOf,
  erasedThrough,
  outputPath,
  type Session,
  type SessionOptions,
  saveSecrets,
} from './session.ts';
import { Store } from './store.ts';

const Bytes = z.string().transform((text): Uint8Array => Buffer.from(text, 'base64'));

const Backup = Secrets.omit({ noiseSeeds: true }).extend({
  /** The later of the day on which it was made and any earlier cut-off. */
  day: Day,
  erased: z.int(),
  membership: Membership.nullable(),
  epochs: z.array(
    z.object({
      plan: Hash,
      signedPlan: z.string(),
      firstDay: Day,
      lastDay: Day,
      share: Bytes,
      manifest: Hash.nullable(),
      keys: Bytes.nullable(),
    }),
  ),
  log: z.array(z.object({ number: z.int(), topic: z.string(), entry: z.string() })),
});

/** Sealed with the key file's passphrase, if that has one. */
export async function writeBackup(session: Session, path: string): Promise<void> {
  const { store, secrets, self, passphrase, now } = session;
  const text = (bytes: Uint8Array): string => Buffer.from(bytes).toString('base64');
  const contents: z.input<typeof Backup> = store.atomically(() => ({
    signing: secrets.signing,
    epochSeeds: secrets.epochSeeds,
    day: Math.max(dayOf(now()), cutoffOf(store) ?? 0),
    erased: erasedThrough(store),
    membership: findMembership(store),
    epochs: store
      .epochs()
      .filter(({ plan }) => plan in secrets.epochSeeds)
      .flatMap(({ plan }) => store.epoch('plan', plan) ?? [])
      .map((row) => ({ ...row, share: text(row.share), keys: row.keys && text(row.keys) })),
    log: store.log(),
  }));
  await writeEnvelope(outputPath(session.dir, path), { trustee: self, contents, passphrase });
}

/** A function that rewrites the backup whenever an epoch has been added, signed or erased. */
export function backupKeeper(session: Session, path: string | undefined): () => Promise<void> {
  let saved: string | undefined;
  return async () => {
    if (path === undefined) return;
    const current = JSON.stringify(session.store.epochs());
    if (current !== saved) await writeBackup(session, path);
    saved = current;
  };
}

/** Rebuilds a trustee in a new folder, and returns the last day whose ballots it now refuses. */
export async function restoreBackup(
  dir: string,
  path: string,
  { ask, now = processClock }: SessionOptions = {},
): Promise<number> {
  const { trustee, contents, passphrase } = await readEnvelope(path, Backup, ask);
  const { signing, epochSeeds, membership, epochs, log } = contents;
  checkLog({ version: 1, trustee, entries: log.map(({ entry }) => JSON.parse(entry)) });
  await makeEmptyFolder(dir);

  const cutoff = Math.max(dayOf(now()), contents.day);
  const store = new Store(dir);
  const secrets = { signing, epochSeeds, noiseSeeds: {} };
  const session: Session = { dir, self: trustee, secrets, passphrase, store, now };
  try {
    store.atomically(() => {
      store.setSetting('membership', membership);
      store.setSetting('cutoff', cutoff);
      store.setSetting('erased', contents.erased);
      for (const epoch of epochs) store.addEpoch(epoch);
      for (const row of log) store.appendLog(row);
      const detail = `from a backup; it refuses ballots dated up to ${dateOf(cutoff)}`;
      record(session, { event: 'restored', subject: trustee.key, detail });
    });
    // The key file comes last, so a restore that is cut short leaves nothing that can answer.
    await saveSecrets(session);
    await eraseExpired(session);
  } finally {
    store.close();
  }
  return cutoff;
}
