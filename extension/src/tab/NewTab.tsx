import { Paintbrush, Settings } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { usePreferences } from '../ui/use-preferences.ts';
import { Clock } from './Clock.tsx';
import { Links } from './Links.tsx';
import { Search } from './Search.tsx';

/** Loads a part of the page once the first frame is on screen, so that it cannot delay that frame. */
function useAfterPaint<T>(load: () => Promise<T>): T | undefined {
  const [module, setModule] = useState<T>();
  useEffect(() => void load().then(setModule), []);
  return module;
}

export function NewTab(): JSX.Element {
  const [preferences, change] = usePreferences();
  const [customizing, setCustomizing] = useState(false);
  const looks = useAfterPaint(() => import('./looks.ts'));
  const ads = useAfterPaint(() => import('./sponsored/Sponsored.tsx'));
  return (
    <>
      {looks && <looks.Backdrop background={preferences.background} />}
      <main>
        <h1 class="unseen">New tab</h1>
        <Clock format={preferences.clock} name={preferences.name} />
        {preferences.showSearch && <Search />}
        {preferences.showLinks && (
          <Links links={preferences.links} onChange={(links) => change({ links })} />
        )}
      </main>
      <div class="corner">{ads && <ads.Sponsored />}</div>
      <nav class="tools" aria-label="This page">
        <button type="button" id="customize" onClick={() => setCustomizing(true)}>
          <Paintbrush size={16} /> Customize
        </button>
        <a href="options.html">
          <Settings size={16} /> Ads and privacy
        </a>
      </nav>
      {customizing && looks && (
        <looks.Customize
          preferences={preferences}
          change={change}
          onClose={() => setCustomizing(false)}
        />
      )}
    </>
  );
}
