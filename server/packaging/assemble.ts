// Turns the compiled extension, which is the same for everyone, into one network's package.
import { toUtf8 } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import type { Files } from './files.ts';
import {
  type BrowserName,
  extensionManifest,
  ICON_SIZES,
  iconPath,
  type Release,
} from './manifest.ts';
import { privacyNotice } from './notice.ts';
import { HOST_FILES } from './paths.ts';

const DEFAULT_ICON = 'icon.svg';

/** Each browser's background scripts are of no use to the other. */
const LEFT_OUT: Record<BrowserName, string[]> = {
  chrome: ['event-page.js', 'worker.js'],
  firefox: ['service-worker.js'],
};

/** `icon` is a square picture in any common format. */
export async function assemble(
  compiled: Files,
  browser: BrowserName,
  release: Release,
  icon = compiled.get(DEFAULT_ICON),
): Promise<Files> {
  const files = new Map(compiled);
  const unused = release.build.targeting === 'contextual' ? HOST_FILES : [];
  for (const path of [DEFAULT_ICON, ...LEFT_OUT[browser], ...unused]) files.delete(path);
  files.set('manifest.json', json(extensionManifest(browser, release)));
  files.set('network.json', json(release.build));
  files.set('privacy.html', toUtf8(privacyNotice(release.build)));
  for (const size of ICON_SIZES) files.set(iconPath(size), await drawIcon(icon, size));
  return files;
}

function json(value: unknown): Uint8Array {
  return toUtf8(`${JSON.stringify(value, null, 2)}\n`);
}

async function drawIcon(picture: Uint8Array | undefined, size: number): Promise<Uint8Array> {
  const { default: sharp } = await import('sharp');
  try {
    const fitted = { fit: 'contain', background: 'transparent' } as const;
    return await sharp(picture).resize(size, size, fitted).png().toBuffer();
  } catch {
    throw new Refusal('bad_encoding', 'the icon is not a PNG, JPEG, WebP or SVG picture');
  }
}
