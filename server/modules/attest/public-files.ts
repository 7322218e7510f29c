// Keeps the public files in the issuer's folder up with the store.
import { constants } from 'node:fs';
import { access, open } from 'node:fs/promises';
import { join } from 'node:path';
import type { Context } from '../../context.ts';
import { readIssuer } from './issuer.ts';
import { KEY_FILE, LIST_FILE, PUBLIC_FOLDER, writePublicFiles } from './public-layout.ts';

/** After a list's version and its issuer's id. */
const SERIAL_OFFSET = 33;

async function serialOnDisk(folder: string): Promise<number> {
  await access(join(folder, KEY_FILE));
  const file = await open(join(folder, LIST_FILE));
  const { buffer } = await file
    .read(Buffer.alloc(4), 0, 4, SERIAL_OFFSET)
    .finally(() => file.close());
  return buffer.readUInt32LE();
}

/** Two processes may write in the wrong order, so each looks again after it has written. */
export async function exportPublicFiles({ dir, store }: Context): Promise<void> {
  const folder = join(dir, PUBLIC_FOLDER);
  while (
    (await serialOnDisk(folder).catch(() => null)) !== (await readIssuer(store, 'serial')).serial
  ) {
    const row = await readIssuer(store, 'public_key', 'list');
    await writePublicFiles(folder, row.public_key, row.list);
  }
}

/** A replica's folder may be read-only. */
export async function refreshPublicFiles(context: Context): Promise<void> {
  const isWritable = await access(context.dir, constants.W_OK).then(
    () => true,
    () => false,
  );
  if (isWritable) await exportPublicFiles(context);
}
