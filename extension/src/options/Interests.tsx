import { Ban, X } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import type { Interest, Settings, TopicChoice } from '../../../client/index.ts';
import { ask } from '../platform/ask.ts';
import { announceChange } from '../platform/changes.ts';
import { HISTORY, releaseHistory } from '../platform/permissions.ts';
import { Switch } from '../ui/controls.tsx';
import { Panel, Rows, Title } from './parts.tsx';
import { type ScreenProps, useLive } from './state.ts';
import { TopicTree } from './TopicTree.tsx';

const SITES_SHOWN = 6;

export function Interests({ device, act }: ScreenProps): JSX.Element | null {
  const { tab, build } = device;
  const state = useLive(async (latest) => ({
    ...(await latest.tab.interests()),
    settings: await latest.tab.settings(),
  }));
  if (!state) return null;

  const { topics, searches, excludedSites, hiddenAds, blockedAdvertisers, settings } = state;
  const choose = (path: string, choice: TopicChoice): Promise<void> =>
    act(() => tab.setTopic(path, choice));
  const exclude = (site: string, excluded: boolean): Promise<void> =>
    act(() => tab.excludeSite(site, excluded));
  const known = topics.filter(
    ({ ticked, sites, blocked }) => !blocked && (ticked || sites.length > 0),
  );
  // A broad topic that was learned from the same sites as one under it would only repeat that one.
  const repeats = ({ path, ticked, sites }: Interest): boolean =>
    !ticked &&
    known.some((other) => other.path.startsWith(`${path}/`) && other.sites.length === sites.length);
  const held = known.filter((topic) => !repeats(topic)).sort((a, b) => b.score - a.score);
  const blockedPaths = new Set(topics.filter(({ blocked }) => blocked).map(({ path }) => path));
  const blocks = [
    ...topics
      .filter(({ path, blocked }) => blocked && !blockedPaths.has(path.replace(/\/?[^/]*$/, '')))
      .map(({ path, name }) => ({ id: path, name, kind: 'Topic' })),
    ...blockedAdvertisers.map((entry) => ({ ...entry, kind: 'Advertiser' })),
    ...hiddenAds.map((entry) => ({ ...entry, kind: 'Ad' })),
  ];

  return (
    <>
      <Title text="Interests">
        {build.targeting === 'learned'
          ? 'All that this device knows about you. None of it is sent. A change shows in full once the next ads are fetched.'
          : 'This extension keeps no profile. It picks ads by country, language and time of day alone.'}
      </Title>
      {build.targeting === 'learned' && (
        <>
          <Panel id="held" title="Your topics">
            <Rows
              items={held}
              empty="None yet, so you get the ads that are for everyone."
              row={(topic) => <HeldTopic key={topic.path} {...{ topic, choose, exclude }} />}
            />
          </Panel>
          <TopicTree topics={topics} choose={choose} />
          <Panel title="Learning">
            <Learning {...{ device, act, settings }} />
            {searches.length > 0 && (
              <Chips
                id="searches"
                items={searches}
                verb="Forget"
                onRemove={(search) => act(() => tab.forgetSearch(search))}
              />
            )}
            <SiteForm onSubmit={(site) => exclude(site, true)} />
            {excludedSites.length > 0 && (
              <Chips
                id="excluded"
                items={excludedSites}
                verb="Stop excluding"
                onRemove={(site) => exclude(site, false)}
              />
            )}
          </Panel>
        </>
      )}
      <Panel id="blocks" title="Blocked and hidden">
        <Rows
          items={blocks}
          empty="Nothing. The menu on an ad hides it, or blocks its advertiser."
          row={({ id, name, kind }) => (
            <li key={id}>
              <p>
                <bdi>{name}</bdi>
                <span class="muted">{kind}</span>
              </p>
              <button
                type="button"
                class="button"
                aria-label={`Unblock ${name}`}
                onClick={() => (kind === 'Topic' ? choose(id, 'none') : act(() => tab.unblock(id)))}
              >
                Unblock
              </button>
            </li>
          )}
        />
      </Panel>
    </>
  );
}

function HeldTopic(props: {
  topic: Interest;
  choose: (path: string, choice: TopicChoice) => void;
  exclude: (site: string, excluded: boolean) => void;
}): JSX.Element {
  const { path, name, ticked, sites, score } = props.topic;
  const more = sites.length > SITES_SHOWN ? `, ${sites.length} sites in all` : '';
  const origins = [ticked && 'You ticked it', sites.length > 0 && `From your history${more}`];
  const button = (choice: TopicChoice, label: string, icon: JSX.Element): JSX.Element => (
    <button
      type="button"
      class="icon-button"
      title={label}
      aria-label={`${label} ${name}`}
      onClick={() => props.choose(path, choice)}
    >
      {icon}
    </button>
  );
  return (
    <li>
      <div>
        <p>
          {name}
          <span class="muted">{origins.filter(Boolean).join(' · ')}</span>
        </p>
        {sites.length > 0 && (
          <Chips
            items={sites.slice(0, SITES_SHOWN)}
            verb="Exclude"
            onRemove={(site) => props.exclude(site, true)}
          />
        )}
      </div>
      <span class="strength" role="img" aria-label={`Strength ${Math.round(100 * score)}%`}>
        <span style={{ width: `${100 * score}%` }} />
      </span>
      {button('blocked', 'Block', <Ban size={16} />)}
      {button('none', 'Remove', <X size={17} />)}
    </li>
  );
}

function Learning(props: ScreenProps & { settings: Settings }): JSX.Element {
  const { device, act, settings } = props;
  const learnFromHistory = async (wanted: boolean): Promise<void> => {
    const on = wanted && (await browser.permissions.request(HISTORY));
    await device.tab.updateSettings({ learnFromHistory: on });
    announceChange();
    if (on) await ask('sync', { learnPast: true });
    else await releaseHistory();
  };
  return (
    <>
      <Switch
        name="history"
        label="Learn from my history"
        hint="A topic needs two sites, or three days. Clearing history clears what it taught. This also lets a visit to an advertiser’s thank-you page count as a purchase."
        on={settings.learnFromHistory}
        onChange={(on) => act(() => learnFromHistory(on))}
      />
      <Switch
        name="searches"
        label="Match ads to my searches"
        hint="Searches are kept for 7 days, except sensitive ones."
        on={settings.learnFromSearches}
        onChange={(on) => act(() => device.tab.updateSettings({ learnFromSearches: on }))}
      />
    </>
  );
}

function SiteForm({ onSubmit }: { onSubmit: (site: string) => void }): JSX.Element {
  const [site, setSite] = useState('');
  return (
    <form
      class="row"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(site.trim());
        setSite('');
      }}
    >
      <input
        class="input"
        name="site"
        aria-label="A site never to learn from"
        placeholder="Never learn from…"
        autocomplete="off"
        required
        value={site}
        onInput={({ currentTarget }) => setSite(currentTarget.value)}
      />
      <button type="submit" class="button">
        Exclude site
      </button>
    </form>
  );
}

function Chips(props: {
  id?: string;
  items: string[];
  verb: string;
  onRemove: (item: string) => void;
}): JSX.Element {
  return (
    <div id={props.id} class="row">
      {props.items.map((item) => (
        <button
          key={item}
          type="button"
          class="chip small"
          title={props.verb}
          aria-label={`${props.verb} ${item}`}
          onClick={() => props.onRemove(item)}
        >
          {item}
          <X size={13} />
        </button>
      ))}
    </div>
  );
}
