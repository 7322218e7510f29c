import { CircleAlert, Hourglass, LoaderCircle } from 'lucide-preact';
import type { JSX } from 'preact';
import browser from 'webextension-polyfill';
import { ask } from '../platform/ask.ts';
import { adPermissions } from '../platform/permissions.ts';
import type { Holdup } from './ad-state.ts';

const KINDS = {
  working: { Icon: LoaderCircle, action: null },
  waiting: { Icon: Hourglass, action: 'Fetch them now' },
  stuck: { Icon: CircleAlert, action: 'Try now' },
  permission: { Icon: CircleAlert, action: 'Allow' },
};

export function HoldupNote(props: Holdup & { class: string }): JSX.Element {
  const { kind, title, detail } = props;
  const { Icon, action } = KINDS[kind];
  // Whatever comes of it shows here, as the next holdup or as none.
  const hurry = async (): Promise<void> => {
    if (kind === 'permission') await browser.permissions.request(adPermissions());
    await ask('fetchNow');
  };
  return (
    <div class={`${props.class} holdup`} role="status">
      <Icon size={20} class={action ? undefined : 'spin'} />
      <p>
        <strong>{title}</strong>
        {detail}
      </p>
      {action && (
        <button type="button" class="button" onClick={hurry}>
          {action}
        </button>
      )}
    </div>
  );
}
