import { Ban, EyeOff, Tag } from 'lucide-preact';
import type { JSX } from 'preact';
import type { Card, Fact } from '../../../../client/index.ts';
import { announceChange } from '../../platform/changes.ts';
import type { Device } from '../../platform/device.ts';
import { Dialog } from '../../ui/controls.tsx';
import { countryName, languageName } from '../../ui/words.ts';

function explain(fact: Fact): string {
  switch (fact.kind) {
    case 'topic':
      return fact.origin === 'ticked'
        ? `You ticked ${fact.topic.name}.`
        : `Your history suggests ${fact.topic.name}.`;
    case 'search':
      return `You searched for “${fact.keyword}” this week.`;
    case 'country':
      return `It is for people in ${countryName(fact.country)}.`;
    case 'language':
      return `It is for people who read ${languageName(fact.language)}.`;
    case 'schedule':
      return 'It runs at this time of day.';
    case 'everyone':
      return 'It is for everyone. Nothing about you picked it.';
    case 'house':
      return 'It is the network’s own ad, shown when no other fits.';
  }
}

export function CardMenu(props: {
  device: Device;
  card: Card;
  onDismiss: (farewell: string) => void;
  onClose: () => void;
}): JSX.Element {
  const { tab, build } = props.device;
  const { placement, why, topics, domain } = props.card;
  const advertiser = props.card.advertiser || domain;
  const actions = [
    {
      name: 'hide',
      icon: <EyeOff size={17} />,
      label: 'Hide this ad',
      farewell: 'You won’t see that ad again',
      run: () => tab.hideAd(placement),
    },
    {
      name: 'block-advertiser',
      icon: <Ban size={17} />,
      label: `Block ${advertiser}`,
      farewell: `${advertiser} is blocked`,
      run: () => tab.blockAdvertiser(placement),
    },
    ...topics.map(({ path, name }) => ({
      name: 'block-topic',
      icon: <Tag size={17} />,
      label: `Block ads about ${name}`,
      farewell: `Ads about ${name} are blocked`,
      run: () => tab.setTopic(path, 'blocked'),
    })),
  ];
  return (
    <Dialog title="Why this ad" class="card-menu" onClose={props.onClose}>
      <div class="why">
        <ul>
          {why.map(explain).map((reason) => (
            <li key={reason}>{reason}</li>
          ))}
          {why.length === 0 && <li>What picked it has since been cleared.</li>}
        </ul>
        <p class="muted">
          Your device chose it from the list that {build.name} gives everyone. Nobody is told if you
          hide or block it.
        </p>
      </div>
      <ul class="actions">
        {actions.map(({ name, icon, label, farewell, run }) => (
          <li key={label}>
            <button
              type="button"
              name={name}
              onClick={async () => {
                await run();
                props.onDismiss(farewell);
                announceChange();
              }}
            >
              {icon}
              {label}
            </button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
