// One call of the background, bound to the consent under which it began.
import type { BackgroundOptions, FileCache } from '../api/background.ts';
import type { Preferences } from '../store/preferences.ts';
import { load, type StoredRecord } from '../store/record.ts';
import type { Vault } from '../store/vault.ts';

/** The person switched off or erased while the call was running. */
export class Withdrawn extends Error {}

export interface Run extends BackgroundOptions, Pick<Vault, 'read' | 'write'> {
  /** Lasts for this call unless it is shared, so an idle device holds no catalog in memory. */
  files: FileCache;
  /** Files that this call has already read or stored. Each read of the store makes a copy. */
  kept: Map<string, Uint8Array>;
  get<T>(record: StoredRecord<T>): Promise<T>;
}

/** Each transaction of the run throws {@link Withdrawn} once that consent has ended. */
export async function startRun(options: BackgroundOptions, vault: Vault): Promise<Run> {
  const session = await vault.read(async (_, preferences) => preferences.session);
  const guarded =
    <Access, T>(body: (access: Access, preferences: Preferences) => Promise<T>) =>
    async (access: Access, preferences: Preferences): Promise<T> => {
      if (preferences.consent !== 'yes' || preferences.session !== session) throw new Withdrawn();
      return body(access, preferences);
    };
  const read: Vault['read'] = (body) => vault.read(guarded(body));
  return {
    ...options,
    files: options.sharedFiles ?? new Map(),
    kept: new Map(),
    read,
    write: (body) => vault.write(guarded(body)),
    get: (record) => read((reader) => load(reader, record)),
  };
}
