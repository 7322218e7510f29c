// Small controls that pages share.
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useId, useRef, useState } from 'preact/hooks';
import { useAction } from './hooks.ts';
import { Icon } from './Icon.tsx';

export type Tone = 'good' | 'warn' | 'bad' | 'info' | 'plain';

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

/** Shows nothing while it has nothing to say. */
export function Notice({
  tone,
  children,
}: {
  tone: Tone;
  children: ComponentChildren;
}): VNode | null {
  if (!children) return null;
  return (
    <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon name={tone === 'good' ? 'check' : tone === 'bad' ? 'alert' : 'info'} />
      <div>{children}</div>
    </div>
  );
}

export interface FieldProps {
  label: string;
  value: string;
  onChange(value: string): void;
  hint?: string;
  problem?: string;
  type?: 'text' | 'email' | 'password' | 'date' | 'url';
  inputMode?: 'decimal' | 'numeric';
  autocomplete?: string;
  placeholder?: string;
  required?: boolean;
  disabled?: boolean;
}

export function Field({
  label,
  hint,
  problem,
  onChange,
  type = 'text',
  ...input
}: FieldProps): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        {...input}
        id={id}
        type={type as 'text'}
        aria-invalid={Boolean(problem)}
        aria-describedby={`${id}-note`}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
      {(problem ?? hint) && (
        <small id={`${id}-note`} class={problem ? 'problem' : undefined}>
          {problem ?? hint}
        </small>
      )}
    </div>
  );
}

interface ChoiceProps<T> {
  label: string;
  value: T;
  options: readonly (readonly [T, string])[];
  onChange(value: NoInfer<T>): void;
}

export function Select<T extends string>({
  label,
  value,
  options,
  onChange,
}: ChoiceProps<T>): VNode {
  return (
    <select
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value as T)}
    >
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Segments<T extends string>({
  label,
  value,
  options,
  onChange,
}: ChoiceProps<T>): VNode {
  return (
    <fieldset class="segments" aria-label={label}>
      {options.map(([option, text]) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
        >
          {text}
        </button>
      ))}
    </fieldset>
  );
}

export function Button({
  kind = '',
  ...rest
}: {
  kind?: string;
  disabled?: boolean;
  onClick(): void;
  children: ComponentChildren;
}): VNode {
  return <button type="button" class={`button ${kind}`} {...rest} />;
}

interface DialogProps {
  title: string;
  /** The words on its main button. */
  confirm: string;
  /** It stays open if this fails, and shows why. Without it, there is nothing to cancel. */
  onConfirm?(): Promise<unknown>;
  onClose(): void;
  children: ComponentChildren;
}

export function Dialog({ title, confirm, onConfirm, onClose, children }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const action = useAction();
  useEffect(() => dialog.current?.showModal(), []);
  const submit = (event: Event): void => {
    event.preventDefault();
    action.run(async () => {
      await onConfirm?.();
      onClose();
    });
  };
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <h2 class="wrap">{title}</h2>
        {children}
        <Notice tone="bad">{action.error}</Notice>
        <div class="row end">
          {onConfirm && <Button onClick={onClose}>Cancel</Button>}
          <button type="submit" class="button primary" disabled={action.busy}>
            {confirm}
          </button>
        </div>
      </form>
    </dialog>
  );
}

/** Shows nothing while everything fits on one page. */
export function Pager({
  offset,
  limit,
  total,
  onChange,
}: {
  offset: number;
  limit: number;
  total: number;
  onChange(offset: number): void;
}): VNode | null {
  if (total <= limit && offset === 0) return null;
  return (
    <footer class="row end">
      <span class="muted">
        {offset + 1}–{Math.min(total, offset + limit)}
      </span>
      <Button kind="small" disabled={offset === 0} onClick={() => onChange(offset - limit)}>
        Previous
      </Button>
      <Button
        kind="small"
        disabled={offset + limit >= total}
        onClick={() => onChange(offset + limit)}
      >
        Next
      </Button>
    </footer>
  );
}

const THEMES = ['system', 'light', 'dark'];

export function applyTheme(): void {
  document.documentElement.dataset.theme = localStorage.getItem('theme') ?? 'system';
}

export function ThemeSwitch(): VNode {
  const [theme, setTheme] = useState(localStorage.getItem('theme') ?? 'system');
  const next = (): void => {
    const chosen = THEMES[(THEMES.indexOf(theme) + 1) % THEMES.length] ?? 'system';
    localStorage.setItem('theme', chosen);
    applyTheme();
    setTheme(chosen);
  };
  return (
    <button
      type="button"
      class="button small"
      onClick={next}
      title={`Theme: ${theme}`}
      aria-label={`Theme: ${theme}`}
    >
      <Icon name="contrast" size={15} />
    </button>
  );
}

/** Asks for the one line of text that names something new. */
export function AskDialog(props: {
  title: string;
  label: string;
  onAnswer(text: string): Promise<unknown>;
  onClose(): void;
}): VNode {
  const [text, setText] = useState('');
  return (
    <Dialog
      title={props.title}
      confirm="Add"
      onConfirm={() => props.onAnswer(text)}
      onClose={props.onClose}
    >
      <Field label={props.label} required value={text} onChange={setText} />
    </Dialog>
  );
}
