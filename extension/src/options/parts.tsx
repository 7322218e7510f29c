// What the screens share.
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';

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
