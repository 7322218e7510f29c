// Takes a bill or a payment: by camera, as a file or as pasted text.

import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { MAX_TEXT_LENGTH } from '../../../../protocol/cash/armor.ts';
import { Button, Notice } from '../controls.tsx';
import { FileButton } from '../files.tsx';
import { useAction } from '../hooks.ts';
import { Icon } from '../Icon.tsx';
import { Scanner } from './Scanner.tsx';

export interface TakeProps {
  what: 'bill' | 'payment';
  /** If it fails, the cause is shown. */
  onText(text: string): Promise<unknown>;
}

export function Take({ what, onText }: TakeProps): VNode {
  const [isScanning, setScanning] = useState(false);
  const [typed, setTyped] = useState('');
  const action = useAction();
  const take = (text: string | Promise<string>): void => {
    setScanning(false);
    action.run(async () => {
      await onText(await text);
      setTyped('');
    });
  };
  return (
    <>
      {isScanning && <Scanner onText={take} />}
      <div class="cash-pair">
        <Button kind={isScanning ? '' : 'primary'} onClick={() => setScanning(!isScanning)}>
          <Icon name="qr" />
          {isScanning ? 'Stop' : 'Scan'}
        </Button>
        <FileButton label="Open file" maxBytes={2 * MAX_TEXT_LENGTH} onText={take} />
      </div>
      <textarea
        class="cash-text"
        rows={2}
        aria-label={`Paste the ${what}`}
        placeholder={`Or paste the ${what}`}
        autocapitalize="off"
        spellcheck={false}
        value={typed}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      />
      {typed && (
        <Button disabled={action.busy} onClick={() => take(typed)}>
          Check the {what}
        </Button>
      )}
      <Notice tone="bad">{action.error}</Notice>
    </>
  );
}
