import { Ellipsis } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Card, Tab } from '../../../../client/index.ts';
import { CREATIVE_IMAGE_TYPE } from '../../../../protocol/creative.ts';
import { announceChange } from '../../platform/changes.ts';
import { type Device, openDevice } from '../../platform/device.ts';
import { useObjectUrl } from '../use-object-url.ts';
import { CardMenu } from './CardMenu.tsx';
import { watchForView } from './viewability.ts';

const MIDDLE_BUTTON = 1;

interface Props {
  device: Device;
  card: Card;
  /** Called with what the person chose in the menu, in words. */
  onDismiss: (farewell: string) => void;
}

async function record<T>(event: (tab: Tab) => Promise<T>): Promise<T> {
  const result = await event((await openDevice()).tab);
  announceChange();
  return result;
}

export function AdCard({ device, card, onDismiss }: Props): JSX.Element | null {
  const { placement, url, advertiser } = card;
  const element = useRef<HTMLElement>(null);
  const [menuOpen, setMenuOpen] = useState(false);
  const [capped, setCapped] = useState(false);
  const [drawn, setDrawn] = useState(card.image === null);
  const image = useObjectUrl(
    useMemo(
      () => card.image && new Blob([card.image.slice()], { type: CREATIVE_IMAGE_TYPE }),
      [placement],
    ),
  );

  useLayoutEffect(() => {
    if (!element.current || !drawn || card.viewed) return;
    return watchForView(element.current, async () => {
      setCapped((await record((tab) => tab.view(placement))) === 'capped');
    });
  }, [placement, drawn]);

  const activate = async (event: MouseEvent): Promise<void> => {
    if (!event.isTrusted || event.button > MIDDLE_BUTTON) return;
    const { button, ctrlKey, metaKey, shiftKey, altKey } = event;
    // If this page is about to go, the click is stored first. Otherwise the browser does its part.
    const leaves = button !== MIDDLE_BUTTON && !(ctrlKey || metaKey || shiftKey || altKey);
    if (leaves) event.preventDefault();
    await record((tab) => tab.click(placement)).catch(reportError);
    if (leaves && event.detail < 2) location.assign(url);
  };

  if (capped) return null;
  return (
    <article class="card ad-card" ref={element}>
      <a
        class="ad-face"
        href={url}
        rel="noreferrer sponsored"
        onClick={activate}
        onAuxClick={activate}
      >
        {image ? (
          <img src={image} alt="" onLoad={() => setDrawn(true)} onError={() => setDrawn(true)} />
        ) : (
          <span class="monogram" aria-hidden="true">
            {[...(advertiser || card.headline)][0]}
          </span>
        )}
        <h2 dir="auto">{card.headline}</h2>
        <p dir="auto">{card.description}</p>
        <span class="source">
          {advertiser && <bdi class="advertiser">{advertiser}</bdi>}
          <span class="domain">
            <bdi>{card.domain}</bdi>
          </span>
        </span>
      </a>
      <span class="label">Sponsored</span>
      <button
        type="button"
        class="icon-button"
        aria-label="About this ad"
        aria-haspopup="dialog"
        onClick={() => setMenuOpen(true)}
      >
        <Ellipsis size={17} />
      </button>
      {menuOpen && <CardMenu {...{ device, card, onDismiss }} onClose={() => setMenuOpen(false)} />}
    </article>
  );
}
