import { X } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';

/** A modal dialog, open for as long as it is rendered. Escape or a click outside closes it. */
export function Dialog(props: {
  title: string;
  class?: string;
  onClose: () => void;
  children: ComponentChildren;
}): JSX.Element {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing it, and not only removing it, gives the focus back to whatever opened it.
    return () => element?.close();
  }, []);
  return (
    <dialog
      ref={dialog}
      class={props.class}
      aria-labelledby={id}
      onClose={props.onClose}
      onPointerDown={({ target }) => target === dialog.current && props.onClose()}
    >
      <div>
        <header>
          <h2 id={id}>{props.title}</h2>
          <button type="button" class="icon-button" aria-label="Close" onClick={props.onClose}>
            <X size={18} />
          </button>
        </header>
        {props.children}
      </div>
    </dialog>
  );
}

export interface Labelled {
  id: string;
  'aria-describedby': string | undefined;
}

/** A name and a hint, with the control that they describe beside them. */
export function Setting(props: {
  label: string;
  hint?: string;
  children: (attributes: Labelled) => ComponentChildren;
}): JSX.Element {
  const id = useId();
  const hintId = props.hint ? `${id}-hint` : undefined;
  return (
    <div class="setting">
      <div>
        <label for={id}>{props.label}</label>
        {props.hint && (
          <p id={hintId} class="muted">
            {props.hint}
          </p>
        )}
      </div>
      {props.children({ id, 'aria-describedby': hintId })}
    </div>
  );
}

export function Switch(props: {
  name: string;
  label: string;
  hint?: string;
  on: boolean;
  onChange: (on: boolean) => void;
}): JSX.Element {
  const { name, label, hint, on, onChange } = props;
  return (
    <Setting label={label} hint={hint}>
      {(attributes) => (
        <input
          {...attributes}
          type="checkbox"
          class="switch"
          name={name}
          checked={on}
          onChange={({ currentTarget }) => onChange(currentTarget.checked)}
        />
      )}
    </Setting>
  );
}

export function Segments<T extends string>(props: {
  name: string;
  label: string;
  choices: [value: T, label: string][];
  value: T;
  onChange: (value: T) => void;
}): JSX.Element {
  return (
    <fieldset class="field">
      <legend>{props.label}</legend>
      <div class="segments">
        {props.choices.map(([value, label]) => (
          <label key={value}>
            <input
              type="radio"
              class="unseen"
              name={props.name}
              value={value}
              checked={value === props.value}
              onChange={() => props.onChange(value)}
            />
            {label}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
