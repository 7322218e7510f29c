// What the screens share.
import { CircleAlert, LoaderCircle } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { ask } from '../platform/ask.ts';
import { adPermissions } from '../platform/permissions.ts';
import type { Holdup } from '../ui/ad-state.ts';
import type { ScreenProps } from './state.ts';

export function Title(props: { text: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="title">
      <h1>{props.text}</h1>
      <p>{props.children}</p>
    </div>
  );
}

export function Panel(props: {
  id?: string;
  title: string;
  hint?: ComponentChildren;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <section id={props.id} class="panel">
      <div>
        <h2>{props.title}</h2>
        {props.hint && <p class="muted">{props.hint}</p>}
      </div>
      {props.children}
    </section>
  );
}

const FIRST_ROWS = 5;

/** A list that starts short. */
export function Rows<T>(props: {
  items: T[];
  empty: string;
  row: (item: T) => JSX.Element;
}): JSX.Element {
  const { items, empty, row } = props;
  const [all, setAll] = useState(false);
  if (items.length === 0) return <p class="empty">{empty}</p>;
  return (
    <>
      <ul class="rows">{(all ? items : items.slice(0, FIRST_ROWS)).map(row)}</ul>
      {items.length > FIRST_ROWS && (
        <button type="button" class="more" onClick={() => setAll(!all)}>
          {all ? 'Show fewer' : `Show all ${items.length}`}
        </button>
      )}
    </>
  );
}

export function HoldupBanner(props: Holdup & Pick<ScreenProps, 'act'>): JSX.Element {
  const { kind, title, detail, act } = props;
  const retry = async (): Promise<void> => {
    if (kind === 'permission') await browser.permissions.request(adPermissions());
    await ask('fetchNow');
  };
  return (
    <div class="banner" role="status">
      {kind === 'working' ? <LoaderCircle class="spin" /> : <CircleAlert />}
      <p>
        <strong>{title}</strong>
        {detail}
      </p>
      {kind !== 'working' && (
        <button type="button" class="button" onClick={() => act(retry)}>
          {kind === 'permission' ? 'Allow' : 'Try now'}
        </button>
      )}
    </div>
  );
}
