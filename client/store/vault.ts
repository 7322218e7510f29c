// Transactions that come with the person's preferences, and that leave a newer store alone.
import { Refusal } from '../../protocol/errors.ts';
import type { Platform } from '../api/platform.ts';
import { PREFERENCES, type Preferences, salvage } from './preferences.ts';
import { load, save, sweep } from './record.ts';
import type { Reader, Writer } from './storage.ts';

const FORMAT_KEY = 'format';
const FORMAT = 1;

export class NewerStore extends Refusal {
  constructor(format: number) {
    super('unknown_version', `this release cannot read version ${format} of the device's store`);
  }

  /** A `catch` handler that answers this error with `value`, and no other. */
  static gives<T>(value: T): (error: unknown) => T {
    return (error) => {
      if (error instanceof NewerStore) return value;
      throw error;
    };
  }
}

type Body<Access, T> = (access: Access, preferences: Preferences) => Promise<T>;

export interface Vault {
  read<T>(body: Body<Reader, T>): Promise<T>;
  write<T>(body: Body<Writer, T>): Promise<T>;
  /** Stores the preferences that the body returns, and backs them up. */
  change(body: Body<Writer, Preferences>): Promise<Preferences>;
  /** What can be read of the preferences, even in a newer store. */
  preferences(): Promise<Preferences>;
  erase(): Promise<void>;
}

export function openVault({ storage, backup }: Platform): Vault {
  const loadBackup = async (): Promise<unknown> => backup?.load().catch(() => null);

  /** A transaction cannot wait for the backup, so one that needs it ends unused and runs again. */
  async function run<Access extends Reader, T>(
    transact: <R>(body: (access: Access) => Promise<R>) => Promise<R>,
    body: Body<Access, T>,
    spare: { copy: unknown } | null = backup ? null : { copy: null },
  ): Promise<T> {
    const done = await transact(async (access) => {
      const format = await access.get(FORMAT_KEY);
      if (typeof format === 'number' && format > FORMAT) throw new NewerStore(format);
      const preferences =
        (await load(access, PREFERENCES)) ??
        (spare && salvage(await access.get(PREFERENCES.key), spare.copy));
      return preferences && { result: await body(access, preferences) };
    });
    return done ? done.result : run(transact, body, { copy: await loadBackup() });
  }

  const read: Vault['read'] = (body) => run((inner) => storage.read(inner), body);
  const write: Vault['write'] = (body) => run((inner) => storage.write(inner), body);

  return {
    read,
    write,
    async change(body) {
      const changed = await write(async (writer, preferences) => {
        const next = await body(writer, preferences);
        writer.put(FORMAT_KEY, FORMAT);
        save(writer, PREFERENCES, next);
        return next;
      });
      await backup?.save(changed);
      return changed;
    },
    async preferences() {
      const stored = await storage.read((reader) => reader.get(PREFERENCES.key));
      return PREFERENCES.schema.safeParse(stored).data ?? salvage(stored, await loadBackup());
    },
    async erase() {
      // The backup goes first, or a running task would take the empty store for a damaged one.
      await backup?.save(null);
      await storage.write((writer) => sweep(writer, ''));
    },
  };
}
