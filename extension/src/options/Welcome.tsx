// The first run: everything that a person needs to decide, on one page.
import { Check, CircleCheck, Laptop, MousePointerClick, Send, Users } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import type { ExtensionBuild } from '../../../protocol/extension.ts';
import { privacyPromise } from '../../../protocol/promise.ts';
import { TOPICS } from '../../../protocol/topics.ts';
import { ask } from '../platform/ask.ts';
import { announceChange } from '../platform/changes.ts';
import { adPermissions, HISTORY, releaseHistory } from '../platform/permissions.ts';
import { findHoldup } from '../ui/ad-state.ts';
import { Switch } from '../ui/controls.tsx';
import { HoldupNote } from '../ui/HoldupNote.tsx';
import { Panel, Title } from './parts.tsx';
import { type ScreenProps, useLive } from './state.ts';

const BROAD_TOPICS = TOPICS.filter(({ path }) => !path.includes('/'));

export function Welcome({ device, act }: ScreenProps): JSX.Element | null {
  const state = useLive(async (latest) => ({
    ...(await latest.tab.status()),
    holdup: await findHoldup(latest),
  }));
  if (!state) return null;
  const { consent, holdup } = state;
  return (
    <>
      <Title text="Ads that pay without tracking you">
        Your new tab can show one small ad. {device.build.name} gets paid for it by counting totals,
        not by following people.
      </Title>
      {holdup && <HoldupNote {...holdup} class="banner" />}
      {consent !== 'unasked' && !holdup && (
        <div class="banner" id={`answered-${consent}`} role="status">
          <CircleCheck />
          <p>
            <strong>{consent === 'yes' ? 'Ads are on' : 'Ads are off'}</strong>
            {consent === 'yes'
              ? 'You can pause them or turn them off in Settings.'
              : 'The extension contacts nobody. The page is yours all the same.'}
          </p>
          <button type="button" class="button" onClick={() => browser.tabs.create({})}>
            Open a new tab
          </button>
        </div>
      )}
      <Facts {...device.build} />
      {consent !== 'yes' && <Question device={device} act={act} />}
      <p class="muted">
        The <a href="privacy.html">privacy notice</a> has every detail. The cryptography has had no
        independent audit.
      </p>
    </>
  );
}

function Facts({ server, targeting, pins }: ExtensionBuild): JSX.Element {
  const fact = (icon: JSX.Element, title: string, text: ComponentChildren): JSX.Element => (
    <li>
      <h2>
        {icon}
        {title}
      </h2>
      <p>{text}</p>
    </li>
  );
  const trustees = pins
    ? new Intl.ListFormat('en').format(pins.trustees.map(({ name }) => name))
    : 'the demo’s trustees';
  return (
    <ul class="facts">
      {fact(
        <Laptop size={18} />,
        'What stays here',
        targeting === 'learned'
          ? 'Your interests, history and searches. Your device picks the ads, and fetches them so that the server cannot tell which.'
          : 'The choice of ad, made from your country, language and time of day alone. The server cannot tell which ads you fetch.',
      )}
      {fact(
        <Send size={18} />,
        'What is sent',
        <>
          One encrypted ballot a day to <b>{new URL(server).host}</b>, with your views, clicks and
          purchases sealed inside. The server sees your network address, language and country, and a
          random key when you collect day passes.
        </>,
      )}
      {fact(
        <Users size={18} />,
        'Who can read it',
        <>
          Only sums of ballots are opened, and only by <b>{trustees}</b> together.{' '}
          {privacyPromise(pins)}
        </>,
      )}
      {fact(
        <MousePointerClick size={18} />,
        'What a click reveals',
        'You go straight to the advertiser, with no identifier. They see you like any visitor, and can infer that you matched their ad.',
      )}
    </ul>
  );
}

function Question({ device: { tab, build }, act }: ScreenProps): JSX.Element {
  const [ticked, setTicked] = useState<string[]>([]);
  const [learn, setLearn] = useState(false);

  const allowHistory = async (on: boolean): Promise<void> => {
    setLearn(on);
    if (on) setLearn(await browser.permissions.request(HISTORY));
    else await releaseHistory();
  };
  const showAnswer = (): void => {
    location.hash = '#welcome';
    scrollTo(0, 0);
    announceChange();
  };
  const yes = async (): Promise<void> => {
    if (!(await browser.permissions.request(adPermissions()))) {
      throw new Error('ads need the permission that the browser asked for.');
    }
    await tab.setConsent('yes');
    // Before the first fetch, so that the first ads already fit.
    for (const path of ticked) await tab.setTopic(path, 'ticked');
    await tab.updateSettings({ learnFromHistory: learn, learnFromSearches: learn });
    showAnswer();
    await ask('sync', { learnPast: learn });
  };
  const no = async (): Promise<void> => {
    await tab.setConsent('no');
    await allowHistory(false);
    showAnswer();
  };

  return (
    <>
      {build.targeting === 'learned' && (
        <Panel title="What do you like?" hint="Optional. Your answer stays on this device.">
          <div class="row">
            {BROAD_TOPICS.map(({ path, name }) => (
              <label key={path} class="chip">
                <input
                  type="checkbox"
                  class="unseen"
                  value={path}
                  onChange={({ currentTarget: { checked } }) =>
                    setTicked((paths) =>
                      checked ? [...paths, path] : paths.filter((other) => other !== path),
                    )
                  }
                />
                <Check size={14} />
                {name}
              </label>
            ))}
          </div>
          <Switch
            name="history"
            label="Also learn from my history and searches"
            hint="Your browser will ask first. Health, religion, politics and other sensitive topics are never learned."
            on={learn}
            onChange={(on) => act(() => allowHistory(on))}
          />
        </Panel>
      )}
      <div class="answers">
        <button type="button" class="button primary" id="no" onClick={() => act(no)}>
          No, don’t show ads
        </button>
        <button type="button" class="button primary" id="yes" onClick={() => act(yes)}>
          Yes, show ads
        </button>
      </div>
    </>
  );
}
