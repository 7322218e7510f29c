import type { VNode } from 'preact';
import { Panel } from '../shared/layout.tsx';

const LIMITS = [
  [
    'Unaudited',
    'This is our own repair of the V-LDAA scheme, with no written security proof. Its frame signatures, FN-DSA, follow a draft.',
  ],
  [
    'The TPM is software',
    'It attests no hardware. Whoever reads this browser’s storage can clone your car. Side channels are not addressed.',
  ],
  [
    'What can be linked',
    'All of a car’s messages to one service in one epoch, by design. If its key is listed, so can all its past attestations.',
  ],
  ['What is not hidden', 'Your network address, and any position that a message states.'],
  ['Not for road safety use', 'It conforms to neither TPM 2.0 nor IEEE 1609.2.'],
];

export function Limits(): VNode {
  return (
    <Panel title="Limits">
      <dl class="body facts">
        {LIMITS.map(([title, text]) => (
          <div key={title}>
            <dt>{title}</dt>
            <dd class="muted">{text}</dd>
          </div>
        ))}
      </dl>
    </Panel>
  );
}
