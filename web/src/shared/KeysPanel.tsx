// Shows whose keys an app trusts, takes a mirror's address, and hands over the evidence of a fork.

import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { PinnedDirectory } from '../../../apps/shared/pinned-directory.ts';
import { Button, Field, Notice } from './controls.tsx';
import { saveFile } from './files.tsx';
import { useAction } from './hooks.ts';
import { Panel } from './layout.tsx';
import { useSaved } from './shelf.ts';

export function KeysPanel({ directory }: { directory: PinnedDirectory<unknown> }): VNode | null {
  const { data } = useSaved(() => directory.state());
  const [typed, setTyped] = useState<string>();
  const action = useAction();
  if (!data?.rootKey) return null;
  const { rootKey, chain, mirror, fork } = data;
  const url = typed ?? mirror?.url ?? '';
  const isBehind = mirror && chain && mirror.links < chain.links.length;
  return (
    <Panel title="The operator’s keys">
      <div class="body stack">
        <p class="muted">
          Keys made just for you could mark you out. A mirror, run by someone else, shows that
          everyone gets the same ones.
        </p>
        <p>
          <small>Pinned root key</small>
          <br />
          <code>{rootKey}</code>
        </p>
        {fork ? (
          <>
            <Notice tone="bad">The operator signed two different lists of keys.</Notice>
            <Button onClick={() => saveFile('forked-keys.json', JSON.stringify(data))}>
              Save the evidence
            </Button>
          </>
        ) : (
          <>
            <Field label="Mirror address" type="url" value={url} onChange={setTyped} />
            <Notice tone="bad">{action.error}</Notice>
            <Notice tone={isBehind ? 'warn' : 'good'}>
              {mirror &&
                (isBehind
                  ? 'The newest keys wait for the mirror.'
                  : 'The mirror has the same keys.')}
            </Notice>
            <Button
              disabled={action.busy}
              onClick={() => action.run(() => directory.setMirror(url.trim() || null))}
            >
              Use this mirror
            </Button>
          </>
        )}
      </div>
    </Panel>
  );
}
