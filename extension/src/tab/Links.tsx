import { ArrowLeft, ArrowRight, Pencil, Plus } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { LIMITS, type Link, makeLink, siteOf } from '../platform/preferences.ts';
import { Dialog } from '../ui/controls.tsx';

interface Props {
  links: Link[];
  onChange: (links: Link[]) => void;
}

/** A site keeps its colour. Its real icon would take a request. */
function hueOf(url: string): number {
  return [...siteOf(url)].reduce((hue, letter) => (hue * 31 + letter.charCodeAt(0)) % 360, 0);
}

export function Links({ links, onChange }: Props): JSX.Element {
  const [editing, setEditing] = useState<number | null>(null);
  return (
    <nav class="links" aria-label="Your links">
      <ul>
        {links.map(({ name, url }, index) => (
          <li key={index}>
            <a href={url} rel="noreferrer">
              <span class="tile" style={{ '--hue': hueOf(url) }} aria-hidden="true">
                {[...name][0]?.toUpperCase()}
              </span>
              <span class="name">{name}</span>
            </a>
            <button
              type="button"
              class="icon-button"
              aria-label={`Edit ${name}`}
              onClick={() => setEditing(index)}
            >
              <Pencil size={12} />
            </button>
          </li>
        ))}
        {links.length < LIMITS.links && (
          <li>
            <button type="button" id="add-link" onClick={() => setEditing(links.length)}>
              <span class="tile">
                <Plus size={20} />
              </span>
              <span class="name">Add link</span>
            </button>
          </li>
        )}
      </ul>
      {editing !== null && (
        <LinkEditor links={links} onChange={onChange} index={editing} setIndex={setEditing} />
      )}
    </nav>
  );
}

function LinkEditor(
  props: Props & { index: number; setIndex: (index: number | null) => void },
): JSX.Element {
  const { links, onChange, index, setIndex } = props;
  const link = links[index];
  const [invalid, setInvalid] = useState(false);
  const finish = (next: Link[]): void => {
    onChange(next);
    setIndex(null);
  };
  const save = (form: FormData): void => {
    const made = makeLink(String(form.get('name')), String(form.get('url')));
    if (made) finish(links.toSpliced(index, 1, made));
    else setInvalid(true);
  };
  const mover = (to: number, label: string, icon: JSX.Element): JSX.Element | undefined =>
    link && (
      <button
        type="button"
        class="icon-button"
        aria-label={label}
        disabled={!links[to]}
        onClick={() => {
          onChange(links.toSpliced(index, 1).toSpliced(to, 0, link));
          setIndex(to);
        }}
      >
        {icon}
      </button>
    );
  return (
    <Dialog title={link ? 'Edit link' : 'Add a link'} onClose={() => setIndex(null)}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          save(new FormData(event.currentTarget));
        }}
      >
        <label class="field">
          <span>Address</span>
          <input
            class="input"
            name="url"
            inputMode="url"
            placeholder="example.org"
            defaultValue={link?.url}
            maxLength={LIMITS.url}
            aria-invalid={invalid}
            autocomplete="off"
            autofocus
            required
          />
        </label>
        {invalid && (
          <p role="alert" class="problem">
            Give a web address, such as example.org.
          </p>
        )}
        <label class="field">
          <span>Name</span>
          <input
            class="input"
            name="name"
            placeholder="Optional"
            defaultValue={link?.name}
            maxLength={LIMITS.name}
            autocomplete="off"
          />
        </label>
        <div class="row">
          <button type="submit" class="button primary">
            Save
          </button>
          {link && (
            <button
              type="button"
              class="button danger"
              onClick={() => finish(links.toSpliced(index, 1))}
            >
              Remove
            </button>
          )}
          {mover(index - 1, 'Move earlier', <ArrowLeft size={17} />)}
          {mover(index + 1, 'Move later', <ArrowRight size={17} />)}
        </div>
      </form>
    </Dialog>
  );
}
