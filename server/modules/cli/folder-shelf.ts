// An app's state as private files in a folder, for the apps that run as commands.
import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Shelf } from '../../../apps/shared/saved.ts';
import { writeOutputFile } from '../../../host/files.ts';
import { Refusal } from '../../../protocol/errors.ts';
import { inSequence } from '../../../protocol/sequence.ts';
import { tryFileLock } from '../../store/sqlite.ts';

const LOCK_PATIENCE_MS = 60_000;

export function folderShelf(dir: string): Shelf {
  const pathOf = (name: string, ending: string): string =>
    join(dir, `${encodeURIComponent(name)}.${ending}`);
  const turns = new Map<string, ReturnType<typeof inSequence>>();

  async function makeFolder(): Promise<void> {
    await mkdir(dir, { recursive: true, mode: 0o700 }).catch((error: NodeJS.ErrnoException) => {
      throw new Refusal('bad_request', `cannot make the folder ${dir} (${error.code})`);
    });
  }

  async function acquire(name: string): Promise<() => void> {
    await makeFolder();
    for (const end = Date.now() + LOCK_PATIENCE_MS; Date.now() < end; await sleep(20)) {
      const release = tryFileLock(pathOf(name, 'lock'));
      if (release) return release;
    }
    throw new Refusal('busy', `another command is using ${dir}`);
  }

  return {
    get: (name) =>
      readFile(pathOf(name, 'json'), 'utf8').catch((error: NodeJS.ErrnoException) => {
        if (error.code === 'ENOENT') return null;
        throw new Refusal('bad_request', `cannot read ${pathOf(name, 'json')} (${error.code})`);
      }),
    async put(name, text) {
      await makeFolder();
      if (text === null) await rm(pathOf(name, 'json'), { force: true });
      else await writeOutputFile(pathOf(name, 'json'), text);
    },
    lock(name, work) {
      const inTurn = turns.get(name) ?? inSequence();
      turns.set(name, inTurn);
      return inTurn(async () => {
        const release = await acquire(name);
        return work().finally(release);
      });
    },
  };
}
