// Makes each ad's creative from its text and its image, doing the slow work once for each image.
import { sha256 } from '#core/node.js';
import { BadCell, quote } from '../../host/cells.ts';
import { toHex } from '../../protocol/bytes.ts';
import { IMPORT_LIMITS } from '../../protocol/campaign-file.ts';
import { decodeCreative, encodeCreative } from '../../protocol/creative.ts';
import { Refusal } from '../../protocol/errors.ts';
import type { Ad, AdContent } from '../store/ads.ts';
import { fitImage } from './images.ts';

export interface CreativeSources {
  /** The network's limit on a creative. */
  maxBytes: number;
  /** The file that an `image` cell names, or null if it was not supplied. */
  imageFile(name: string): Promise<Uint8Array | null>;
  storedCreative(hash: string): Promise<Uint8Array | undefined>;
}

export interface Made {
  image: AdContent['image'];
  hash: string;
  length: number;
}

export class CreativeMaker {
  /** The creatives that the store may lack, by hash. */
  readonly made = new Map<string, Uint8Array>();
  readonly #sources: CreativeSources;
  readonly #sourceHashes = new Map<string, Promise<string | null>>();
  readonly #fitted = new Map<string, Promise<Uint8Array>>();
  readonly #maxTotalBytes: number;
  #totalBytes = 0;

  constructor(sources: CreativeSources, maxTotalBytes: number = IMPORT_LIMITS.creativesBytes) {
    this.#maxTotalBytes = maxTotalBytes;
    this.#sources = sources;
  }

  /** `imageName` is the row's cell: undefined keeps the old ad's image, and null drops it. */
  async make(
    text: AdContent['text'],
    imageName: string | null | undefined,
    old?: Ad,
  ): Promise<Made> {
    const oldImage = old?.content.image ?? null;
    const image = imageName
      ? await this.#identify(imageName, oldImage)
      : imageName === null
        ? null
        : oldImage;
    const sameImage = image?.source === oldImage?.source;
    if (old && sameImage && JSON.stringify(text) === JSON.stringify(old.content.text)) {
      return { image, hash: old.creative, length: old.creative_length };
    }

    const { maxBytes } = this.#sources;
    const room = maxBytes - encodeCreative({ ...text, image: null }).length;
    if (room < 0) {
      throw new BadCell(
        `the ad's text and address take ${-room} bytes more than this network's limit of ${maxBytes}; shorten them`,
      );
    }
    let webp: Uint8Array | null = null;
    if (image) {
      webp = old && sameImage ? await this.#reuse(old, room) : await this.#fit(image.name, room);
    }
    const bytes = encodeCreative({ ...text, image: webp });
    const hash = toHex(sha256(bytes));
    if (!this.made.has(hash)) this.#totalBytes += bytes.length;
    if (this.#totalBytes > this.#maxTotalBytes) {
      throw new Refusal(
        'too_large',
        `the new and changed ads take over ${this.#maxTotalBytes} bytes, each with its image; split the file`,
      );
    }
    this.made.set(hash, bytes);
    return { image, hash, length: bytes.length };
  }

  async #identify(name: string, old: AdContent['image']): Promise<AdContent['image']> {
    const source = await remember(this.#sourceHashes, name, async () => {
      const bytes = await this.#sources.imageFile(name);
      return bytes && toHex(sha256(bytes));
    });
    if (source) return { name, source };
    if (old?.name === name) return old;
    throw new BadCell(
      /^https?:/i.test(name)
        ? `${quote(name)} is an address, and nothing is downloaded; supply the image and give its file name`
        : `${quote(name)} was not supplied; add that image beside the file, or clear the cell`,
    );
  }

  #fit(name: string, room: number): Promise<Uint8Array> {
    // Rounded, so that ads whose texts differ a little share one encoding.
    const shared = room - (room % 256);
    return remember(this.#fitted, `${shared} ${name}`, async () =>
      fitImage(name, (await this.#sources.imageFile(name)) ?? new Uint8Array(), shared),
    );
  }

  async #reuse({ creative }: Ad, room: number): Promise<Uint8Array | null> {
    const stored = await this.#sources.storedCreative(creative);
    const image = stored ? decodeCreative(stored).image : null;
    return image && image.length > room ? fitImage('the image', image, room) : image;
  }
}

function remember<T>(cache: Map<string, T>, key: string, make: () => T): T {
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}
