import { Send } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Outcome } from '../../../client/index.ts';
import { ask } from '../platform/ask.ts';
import { messageOf } from '../platform/messages.ts';

const SEALING = 'Sealing your ballot…';

function describe(outcome: Outcome): string {
  switch (outcome.state) {
    case 'done':
      return 'Sent. The server has signed a receipt.';
    case 'already':
      return 'Today’s ballot has already left. Anything new goes in tomorrow’s.';
    case 'off':
      return 'Nothing was sent: the network is out of reach.';
    case 'failed':
      return `Not delivered yet: ${outcome.fault.message}. Nothing is lost.`;
  }
}

export function SendNow(): JSX.Element {
  const [message, setMessage] = useState('');
  const send = async (): Promise<void> => {
    if (message === SEALING) return;
    setMessage(SEALING);
    setMessage(await ask('sendNow').then(describe, messageOf));
  };
  return (
    <div class="send-now">
      <button type="button" class="button" onClick={send}>
        <Send size={15} /> Send my ballot now
      </button>
      <p role="status" class="muted">
        {message}
      </p>
    </div>
  );
}
