// The person's own background, scaled down once so that every new tab decodes it quickly.
import { announceChange } from './changes.ts';
import { pageStorage } from './database.ts';

const KEY = 'picture';
const MAX_FILE_MB = 30;
const MAX_SIDE = 2560;

export async function loadPicture(): Promise<Blob | null> {
  const stored = await pageStorage.read((reader) => reader.get(KEY));
  return stored instanceof Blob ? stored : null;
}

export async function savePicture(file: File): Promise<void> {
  if (file.size > MAX_FILE_MB * 2 ** 20)
    throw new Error(`Choose a picture under ${MAX_FILE_MB} MB.`);
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error('That file is not a picture that this browser can read.');
  });
  const scale = Math.min(1, MAX_SIDE / Math.max(bitmap.width, bitmap.height));
  const canvas = new OffscreenCanvas(
    Math.ceil(bitmap.width * scale),
    Math.ceil(bitmap.height * scale),
  );
  canvas.getContext('2d')?.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  const blob = await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.9 });
  await pageStorage.write(async (writer) => writer.put(KEY, blob));
  announceChange();
}

export function removePicture(): Promise<void> {
  return pageStorage.write(async (writer) => writer.delete(KEY));
}
