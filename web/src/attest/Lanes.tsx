// The road from above. Each sender is drawn in the colour of the receiver's verdict.
import type { VNode } from 'preact';
import { LANES, ROAD_METRES, type Sender } from '../../../apps/attest/road.ts';
import type { Tone } from '../shared/controls.tsx';

const LANE_HEIGHT = 40;
const TONES = { verified: 'good', unverified: 'warn', refused: 'bad' } as const;

export function toneOf({ last }: Sender): Tone {
  return last ? TONES[last.verdict.state] : 'plain';
}

/** How the receiver tells vehicles apart within an epoch. */
export function letterOf({ last }: Sender): string {
  if (last?.verdict.state === 'verified')
    return String.fromCharCode(65 + (last.verdict.vehicle % 26));
  return last?.verdict.state === 'refused' ? '×' : '?';
}

export function Lanes({ senders }: { senders: Sender[] }): VNode {
  return (
    <svg
      class="lanes"
      viewBox={`0 0 ${ROAD_METRES} ${LANES * LANE_HEIGHT}`}
      role="img"
      aria-label="The cars that the receiver hears"
    >
      {Array.from({ length: LANES - 1 }, (_, lane) => (
        <path key={lane} d={`M0 ${(lane + 1) * LANE_HEIGHT}H${ROAD_METRES}`} />
      ))}
      {senders.map((sender, place) => {
        const { metres, lane, braking } = sender.motion;
        return (
          sender.last && (
            // A new key at the start of each lap, so that it does not glide backwards.
            <g
              key={`${place} ${metres < 5}`}
              class={toneOf(sender)}
              style={{
                transform: `translate(${metres * 1.1 - 20}px, ${(lane + 0.5) * LANE_HEIGHT}px)`,
              }}
            >
              <rect x={-19} y={-11} width={38} height={22} rx={7} />
              <rect class="glass" x={7} y={-8} width={5} height={16} rx={2.5} />
              {braking && <rect class="brake" x={-23} y={-9} width={3} height={18} rx={1.5} />}
              <text x={-5}>{letterOf(sender)}</text>
            </g>
          )
        );
      })}
    </svg>
  );
}
