import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Button, Field, Notice } from '../shared/controls.tsx';
import { saveFile } from '../shared/files.tsx';
import { useAction } from '../shared/hooks.ts';
import { Icon } from '../shared/Icon.tsx';
import { KeysPanel } from '../shared/KeysPanel.tsx';
import { Panel } from '../shared/layout.tsx';
import type { Screen } from './App.tsx';

export function Settings({ car }: Screen): VNode {
  const [url, setUrl] = useState(car.transmitter());
  const [connecting, saving] = [useAction(), useAction()];
  const backUp = async (): Promise<void> =>
    saveFile('toll-wallet.json', await car.onTime((wallet) => wallet.backup()));
  return (
    <>
      <Panel title="Transmitter">
        <div class="body stack">
          <Field
            label="Transmitter address"
            hint="The radio in your car. It gets your position with each frame."
            problem={connecting.error}
            type="url"
            value={url}
            onChange={setUrl}
          />
          <Button
            disabled={connecting.busy || url.trim() === car.transmitter()}
            onClick={() => connecting.run(() => car.setTransmitter(url.trim()))}
          >
            Use this transmitter
          </Button>
        </div>
      </Panel>
      <Panel title="Backup">
        <div class="body stack">
          <p class="muted">
            Your tokens are only in this browser, and the refund needs them. The file is not
            encrypted: whoever has it can drive on your account.
          </p>
          <Notice tone="bad">{saving.error}</Notice>
          <Button onClick={() => saving.run(backUp)}>
            <Icon name="download" />
            Save a backup
          </Button>
        </div>
      </Panel>
      <KeysPanel directory={car.wallet.directory} />
    </>
  );
}
