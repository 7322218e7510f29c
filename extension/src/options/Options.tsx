import {
  Activity as ActivityIcon,
  Heart,
  Settings as SettingsIcon,
  ShieldCheck,
  X,
} from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../platform/messages.ts';
import { usePreferences } from '../ui/use-preferences.ts';
import { Activity } from './activity/Activity.tsx';
import { Interests } from './Interests.tsx';
import { Settings } from './Settings.tsx';
import { actor, useLive } from './state.ts';
import { Welcome } from './Welcome.tsx';

const WELCOME = { hash: '#welcome', name: 'How it works', Icon: ShieldCheck, Screen: Welcome };
const SETTINGS = { hash: '#settings', name: 'Settings', Icon: SettingsIcon, Screen: Settings };
const INTERESTS = { hash: '#interests', name: 'Interests', Icon: Heart, Screen: Interests };
const ACTIVITY = { hash: '#activity', name: 'Activity', Icon: ActivityIcon, Screen: Activity };

function useHash(): string {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const update = (): void => {
      setHash(location.hash);
      scrollTo(0, 0);
    };
    addEventListener('hashchange', update);
    return () => removeEventListener('hashchange', update);
  }, []);
  return hash;
}

export function Options(): JSX.Element | null {
  usePreferences();
  const hash = useHash();
  const [problem, setProblem] = useState('');
  const state = useLive(async (device) => ({ device, ...(await device.tab.status()) }));
  const adsOn = state?.consent === 'yes';
  const screens = adsOn ? [ACTIVITY, INTERESTS, SETTINGS, WELCOME] : [WELCOME, SETTINGS];
  const current = screens.find((screen) => screen.hash === hash) ?? (adsOn ? ACTIVITY : WELCOME);
  useEffect(() => {
    if (state) document.title = `${current.name} · ${state.device.build.name}`;
    setProblem('');
  }, [current, state?.device.build]);
  if (!state) return null;

  const { device } = state;
  return (
    <>
      <header class="side">
        <p class="brand">
          <img src="icons/128.png" alt="" />
          {device.build.name}
        </p>
        <nav aria-label="Screens">
          {screens.map((screen) => (
            <a key={screen.hash} href={screen.hash} aria-current={screen === current && 'page'}>
              <screen.Icon size={17} />
              {screen.name}
            </a>
          ))}
        </nav>
      </header>
      <main id={`${current.hash.slice(1)}-screen`}>
        <current.Screen device={device} act={actor((error) => setProblem(messageOf(error)))} />
        {problem && (
          <div class="toast">
            <p role="alert">That did not work: {problem}</p>
            <button
              type="button"
              class="icon-button"
              aria-label="Dismiss"
              onClick={() => setProblem('')}
            >
              <X size={17} />
            </button>
          </div>
        )}
      </main>
    </>
  );
}
