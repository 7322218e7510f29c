// A payment is too long for one QR code that a phone can read, so it goes as a loop of frames.
import { toHex, toUtf8 } from '../../protocol/bytes.ts';
import { MAX_TEXT_LENGTH } from '../../protocol/cash/armor.ts';
import type { SigningCore } from '../../protocol/signed.ts';

type Hasher = Pick<SigningCore, 'sha256'>;

const FRAME_LENGTH = 480;
const MAX_FRAMES = Math.ceil(MAX_TEXT_LENGTH / FRAME_LENGTH);

function tagOf(core: Hasher, text: string): string {
  return toHex(core.sha256(toUtf8(text))).slice(0, 8);
}

/** A short text is its own only frame. */
export function toFrames(core: Hasher, text: string): string[] {
  const count = Math.ceil(text.length / FRAME_LENGTH);
  if (count <= 1) return [text];
  const [tag, size] = [tagOf(core, text), Math.ceil(text.length / count)];
  return Array.from({ length: count }, (_, index) => {
    const part = text.slice(index * size, (index + 1) * size);
    return `blindtab-part:${tag}:${index + 1}/${count}:${part}`;
  });
}

export interface Gathered {
  seen: number;
  count: number;
  /** Once every frame has come. */
  text?: string;
}

/** Takes frames in any order, and starts afresh when one of another text comes. */
export function frameGatherer(core: Hasher): (frame: string) => Gathered {
  let current = '';
  const parts = new Map<number, string>();
  return (frame) => {
    const [, tag, position, total, part] =
      /^blindtab-part:(\w{8}):(\d+)\/(\d+):(.*)$/.exec(frame) ?? [];
    const [index, count] = [Number(position), Number(total)];
    if (!part || index < 1 || index > count || count > MAX_FRAMES)
      return { seen: 1, count: 1, text: frame };
    if (current !== `${tag}/${count}`) parts.clear();
    current = `${tag}/${count}`;
    parts.set(index, part);
    if (parts.size < count) return { seen: parts.size, count };
    const text = Array.from({ length: count }, (_, at) => parts.get(at + 1)).join('');
    parts.clear();
    return tagOf(core, text) === tag ? { seen: count, count, text } : { seen: 0, count };
  };
}
