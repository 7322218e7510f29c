// The page's corner: an ad, or the reason why there is none yet.
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { announceChange, onChange } from '../../platform/changes.ts';
import { HoldupNote } from '../../ui/HoldupNote.tsx';
import { SendNow } from '../../ui/SendNow.tsx';
import { AdCard } from './AdCard.tsx';
import { type Slot, watchSlot } from './slot.ts';

export function Sponsored(): JSX.Element | null {
  const [slot, setSlot] = useState<Slot | null>(null);
  const [farewell, setFarewell] = useState('');
  useEffect(() => {
    const refresh = watchSlot(setSlot);
    refresh();
    return onChange(refresh);
  }, []);
  if (!slot) return null;

  const { device, consent, card, holdup } = slot;
  const isDemo = !device.build.pins;
  const decline = async (): Promise<void> => {
    await device.tab.setConsent('no');
    announceChange();
  };

  function content(): ComponentChildren {
    if (farewell && consent === 'yes') {
      return (
        <Note title={farewell} text="The choice stays on this device.">
          <a href="options.html#interests">Undo it in Interests</a>
        </Note>
      );
    }
    if (card) return <AdCard key={card.placement} {...{ device, card }} onDismiss={setFarewell} />;
    if (holdup) return <HoldupNote {...holdup} class="note" />;
    if (consent === 'unasked') {
      return (
        <Note
          title="Ads that don’t track you"
          text="This page can show one small ad, chosen on your device. Nothing is sent unless you agree."
        >
          <a class="button" href="options.html">
            How it works
          </a>
          <button type="button" class="button" onClick={decline}>
            No, thanks
          </button>
        </Note>
      );
    }
    return null;
  }

  return (
    <aside class="sponsored" aria-label="Sponsored">
      {isDemo && consent === 'yes' && !holdup && (
        <div class="demo">
          <p>{card || farewell ? 'Demo' : 'Demo: no ad this time'}</p>
          <SendNow />
        </div>
      )}
      {content()}
    </aside>
  );
}

function Note(props: { title: string; text: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="note" role="status">
      <p>
        <strong>{props.title}</strong>
        {props.text}
      </p>
      <div class="row">{props.children}</div>
    </div>
  );
}
