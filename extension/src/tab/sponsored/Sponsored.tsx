// The page's corner: an ad, or the reason why there is none yet.
import { CircleAlert, LoaderCircle } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { ask } from '../../platform/ask.ts';
import { announceChange, onChange } from '../../platform/changes.ts';
import type { Holdup } from '../../ui/ad-state.ts';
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
        <Note title={farewell}>
          <a href="options.html#interests">Undo this in Interests</a>
        </Note>
      );
    }
    if (card) return <AdCard key={card.placement} {...{ device, card }} onDismiss={setFarewell} />;
    if (holdup) return <HoldupNote {...holdup} />;
    if (consent === 'unasked') {
      return (
        <Note title="Ads that don’t track you">
          <p>
            This page can show one small ad, chosen on your device. Nothing is sent unless you
            agree.
          </p>
          <div class="row">
            <a class="button" href="options.html">
              How it works
            </a>
            <button type="button" class="button" onClick={decline}>
              No, thanks
            </button>
          </div>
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

function Note(props: {
  title: string;
  icon?: JSX.Element;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <div class="note" role="status">
      <h2>
        {props.icon}
        {props.title}
      </h2>
      {props.children}
    </div>
  );
}

function HoldupNote({ kind, title, detail }: Holdup): JSX.Element {
  const icon =
    kind === 'working' ? <LoaderCircle size={17} class="spin" /> : <CircleAlert size={17} />;
  return (
    <Note title={title} icon={icon}>
      <p>{detail}</p>
      {kind === 'stuck' && (
        <button type="button" class="button" onClick={() => ask('fetchNow')}>
          Try now
        </button>
      )}
      {kind === 'permission' && <a href="options.html#activity">Allow it in Activity</a>}
    </Note>
  );
}
