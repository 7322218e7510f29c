import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { onChange } from '../../platform/changes.ts';
import { loadPicture } from '../../platform/picture.ts';
import type { Preferences } from '../../platform/preferences.ts';
import { useObjectUrl } from '../use-object-url.ts';
import { Coast } from './Coast.tsx';
import { Dunes } from './Dunes.tsx';
import { Peaks } from './Peaks.tsx';
import { seededRandom } from './terrain.ts';

type Props = Pick<Preferences, 'background'>;

/** Glow and Plain are CSS alone. */
const DRAWINGS = {
  peaks: Peaks,
  dunes: Dunes,
  coast: Coast,
  picture: Picture,
  glow: null,
  plain: null,
};

export function Backdrop({ background }: Props): JSX.Element {
  return (
    <div class="backdrop" key={background}>
      <Scene background={background} />
    </div>
  );
}

export function Scene({ background }: Props): JSX.Element {
  return useMemo(() => {
    const Drawing = DRAWINGS[background];
    const today = new Date().setHours(0, 0, 0, 0) / 60_000;
    return (
      <span class="scene" data-background={background}>
        {Drawing && <Drawing random={seededRandom(today)} />}
      </span>
    );
  }, [background]);
}

function Picture(): JSX.Element | null {
  const url = useObjectUrl(usePicture());
  return url ? <img src={url} alt="" /> : null;
}

export function usePicture(): Blob | null {
  const [picture, setPicture] = useState<Blob | null>(null);
  useEffect(() => {
    // Each read gives a new object, and the same picture should not be decoded again.
    const load = async (): Promise<void> => {
      const stored = await loadPicture();
      setPicture((shown) => (shown?.size === stored?.size ? shown : stored));
    };
    void load();
    return onChange(() => void load());
  }, []);
  return picture;
}
