// Re-encodes an advertiser's image, so that only plain pixels of a known size reach devices.

import { BadCell, quote } from '../../host/cells.ts';
import { IMPORT_LIMITS } from '../../protocol/campaign-file.ts';

/** Twice the size at which the card shows it. */
const IMAGE_BOX = { width: 640, height: 360 };

/** Tried in order until the image fits: first less quality, then fewer pixels. */
const ATTEMPTS = [
  { scale: 1, quality: 86 },
  { scale: 1, quality: 70 },
  { scale: 0.75, quality: 62 },
  { scale: 0.5, quality: 55 },
  { scale: 0.33, quality: 45 },
  { scale: 0.2, quality: 35 },
];

/** By signature, so that no other decoder (SVG's above all) ever sees the bytes. */
function isRaster(bytes: Uint8Array): boolean {
  const start = Buffer.from(bytes.subarray(0, 12)).toString('latin1');
  return /^(?:\x89PNG|\xff\xd8\xff|GIF8|RIFF.{4}WEBP|.{4}ftypavi)/s.test(start);
}

/** A WebP of at most `room` bytes, with no metadata. */
export async function fitImage(name: string, bytes: Uint8Array, room: number): Promise<Uint8Array> {
  if (!isRaster(bytes)) {
    throw new BadCell(`${quote(name)} is not a PNG, JPEG, WebP, AVIF or GIF; save it as one`);
  }
  const { default: sharp } = await import('sharp');
  const damaged = (): never => {
    throw new BadCell(`${quote(name)} is damaged; save it again`);
  };
  const { width, height } = await sharp(bytes, { limitInputPixels: false })
    .metadata()
    .catch(damaged);
  if (width * height > IMPORT_LIMITS.imagePixels) {
    throw new BadCell(
      `${quote(name)} has ${width} × ${height} pixels; shrink it to ${IMPORT_LIMITS.imagePixels / 1e6} megapixels or less`,
    );
  }

  const { data, info } = await sharp(bytes)
    .autoOrient()
    .resize({ ...IMAGE_BOX, fit: 'inside', withoutEnlargement: true })
    .toColourspace('srgb')
    .raw()
    .toBuffer({ resolveWithObject: true })
    .catch(damaged);
  const raw = { width: info.width, height: info.height, channels: info.channels };
  for (const { scale, quality } of ATTEMPTS) {
    const webp = await sharp(data, { raw })
      .resize({ width: Math.ceil(raw.width * scale), height: Math.ceil(raw.height * scale) })
      .webp({ quality, effort: 3 })
      .toBuffer();
    if (webp.length <= room) return webp;
  }
  throw new BadCell(
    `${quote(name)} does not fit in the ${room} bytes that this network leaves for it; use a plainer image, or none`,
  );
}
