// Hands a bill or a payment over: as a QR code, as text or as a file.

import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { encodeQR } from 'qr';
import * as core from '#core/wasm-cash.js';
import { toFrames } from '../../../../apps/cash/frames.ts';
import { Button, Notice } from '../controls.tsx';
import { saveFile } from '../files.tsx';
import { useAction } from '../hooks.ts';
import { Icon } from '../Icon.tsx';

const FRAME_MS = 250;

function draw(frame: string): { size: number; path: string } {
  const rows = encodeQR(frame, 'raw', { ecc: 'low', border: 4 });
  const cells = rows.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : '')));
  return { size: rows.length, path: cells.join('') };
}

function QrLoop({ text, what }: { text: string; what: string }): VNode {
  const codes = useMemo(() => toFrames(core, text).map(draw), [text]);
  const [tick, setTick] = useState(0);
  useEffect(() => {
    if (codes.length === 1) return;
    const timer = setInterval(() => setTick((last) => last + 1), FRAME_MS);
    return () => clearInterval(timer);
  }, [codes]);
  const { size = 0, path } = codes[tick % codes.length] ?? {};
  return (
    <svg
      class="cash-qr"
      viewBox={`0 0 ${size} ${size}`}
      role="img"
      aria-label={`The ${what} as a QR code`}
    >
      <path d={path} fill="#000" shape-rendering="crispEdges" />
    </svg>
  );
}

export function Hand({ text, what }: { text: string; what: 'bill' | 'payment' }): VNode {
  const [copied, setCopied] = useState<string>();
  const action = useAction();
  const copy = (): Promise<void> => navigator.clipboard.writeText(text).then(() => setCopied(text));
  return (
    <>
      <QrLoop text={text} what={what} />
      <div class="cash-pair">
        <Button onClick={() => action.run(copy)}>{copied === text ? 'Copied' : 'Copy text'}</Button>
        <Button onClick={() => saveFile(`${what}.txt`, `${text}\n`, 'text/plain')}>
          <Icon name="download" />
          Save file
        </Button>
      </div>
      <Notice tone="bad">{action.error}</Notice>
      <details class="cash-more">
        <summary>Show as text</summary>
        <textarea
          class="cash-text"
          rows={4}
          readOnly
          aria-label={`The ${what} as text`}
          value={text}
          onFocus={({ currentTarget }) => currentTarget.select()}
        />
      </details>
    </>
  );
}
