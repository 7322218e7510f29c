// The frame of a module's page: one column, with tabs under the thumb.
import './no-eval.ts';
import { type ComponentChildren, render, type VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { applyTheme, Notice, ThemeSwitch } from './controls.tsx';
import { Icon, type IconName } from './Icon.tsx';
import { Brand } from './layout.tsx';
import './phone.css';

/** Loads the core, makes the page work offline from then on, and shows it. */
export async function startPage(
  loadCore: () => Promise<unknown>,
  page: () => VNode,
): Promise<void> {
  applyTheme();
  const root = document.body.appendChild(document.createElement('div'));
  try {
    if (!isSecureContext) throw new Error('it needs an https:// address, or this machine’s own');
    await loadCore();
    render(page(), root);
  } catch (error) {
    render(<Notice tone="bad">This page cannot start: {(error as Error).message}</Notice>, root);
    return;
  }
  // Either may be refused, as in a private window, and the page still works.
  await Promise.allSettled([
    navigator.serviceWorker?.register('offline.js'),
    navigator.storage?.persist(),
  ]);
}

export interface Tab {
  id: string;
  label: string;
  icon: IconName;
  view(): ComponentChildren;
}

/** The tab is in the address, as `#ID`, so a reload or a link finds it. */
export function PhoneShell(props: {
  name: string;
  /** Beside the name, such as a badge. */
  status?: ComponentChildren;
  tabs?: Tab[];
  /** Above the tab's own view. */
  children?: ComponentChildren;
}): VNode {
  const { name, status, tabs = [], children } = props;
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  const current = tabs.find(({ id }) => hash === `#${id}`) ?? tabs[0];
  return (
    <div class="phone">
      <header class="row apart">
        <Brand name={name} />
        <div class="row">
          {status}
          <ThemeSwitch />
        </div>
      </header>
      <main key={current?.id}>
        {children}
        {current?.view()}
      </main>
      {tabs.length > 1 && (
        <nav>
          {tabs.map(({ id, label, icon }) => (
            <a key={id} href={`#${id}`} aria-current={id === current?.id ? 'page' : undefined}>
              <Icon name={icon} size={22} />
              {label}
            </a>
          ))}
        </nav>
      )}
    </div>
  );
}
