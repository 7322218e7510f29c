import { Ban, ChevronDown } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Interest, TopicChoice } from '../../../client/index.ts';
import { isWithin } from '../../../protocol/taxonomy.ts';
import { Panel } from './parts.tsx';

/** An imported taxonomy can have thousands. */
const MATCHES_SHOWN = 60;

/** Every topic, to tick or block: by branch, or as a flat list of what a search matches. */
export function TopicTree(props: {
  topics: Interest[];
  choose: (path: string, choice: TopicChoice) => void;
}): JSX.Element {
  const { topics, choose } = props;
  const [filter, setFilter] = useState('');
  const [openPath, setOpenPath] = useState<string | null>(null);
  const wanted = filter.trim().toLowerCase();
  const shown = wanted
    ? topics.filter(({ name }) => name.toLowerCase().includes(wanted)).slice(0, MATCHES_SHOWN)
    : topics.filter(({ path }) => !path.includes('/'));

  const controls = ({ path, name, ticked, blocked }: Interest): JSX.Element => (
    <>
      <label class={blocked ? 'blocked' : undefined}>
        <input
          type="checkbox"
          value={path}
          checked={ticked && !blocked}
          disabled={blocked}
          onChange={({ currentTarget }) => choose(path, currentTarget.checked ? 'ticked' : 'none')}
        />
        {name}
      </label>
      {!blocked && (
        <button
          type="button"
          class="icon-button block"
          title="Block"
          aria-label={`Block ads about ${name}`}
          onClick={() => choose(path, 'blocked')}
        >
          <Ban size={15} />
        </button>
      )}
    </>
  );

  return (
    <Panel id="all-topics" title="All topics" hint="A topic includes those under it.">
      <input
        type="search"
        class="input"
        aria-label="Find a topic"
        placeholder="Find a topic"
        onInput={({ currentTarget }) => setFilter(currentTarget.value)}
      />
      {shown.length === 0 && <p class="empty">No topic has that name.</p>}
      <ul class="tree">
        {shown.map((topic) => {
          const under = wanted
            ? []
            : topics.filter(({ path }) => path !== topic.path && isWithin(path, topic.path));
          const open = openPath === topic.path && under.length > 0;
          return (
            <li key={topic.path}>
              <div>
                {controls(topic)}
                {under.length > 0 && (
                  <button
                    type="button"
                    class="icon-button"
                    aria-label={`Topics under ${topic.name}`}
                    aria-expanded={open}
                    onClick={() => setOpenPath(open ? null : topic.path)}
                  >
                    <ChevronDown size={17} />
                  </button>
                )}
              </div>
              {open && under.map((child) => <div key={child.path}>{controls(child)}</div>)}
            </li>
          );
        })}
      </ul>
    </Panel>
  );
}
