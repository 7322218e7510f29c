// Pieces of both ride pages.
import type { ComponentChildren, VNode } from 'preact';
import type { MemberActions, MemberView } from '../../../apps/ride/app.ts';
import { BANDS } from '../../../protocol/ride/terms.ts';
import { Badge } from '../shared/controls.tsx';
import { formatMoney } from '../shared/figures.ts';
import { Icon } from '../shared/Icon.tsx';
import { KeysPanel } from '../shared/KeysPanel.tsx';
import { Panel } from '../shared/layout.tsx';

export type Money = (cents: number) => string;

/** Until the bank has been reached, its currency is unknown. */
export function moneyIn(currency: string | undefined): Money {
  return (cents) => formatMoney(cents / 100, currency);
}

export function distance(metres: number): string {
  return metres < 975 ? `${50 * Math.round(metres / 50)} m` : `${(metres / 1000).toFixed(1)} km`;
}

/** What is happening now, and what the person can do about it. */
export function Card(props: {
  title: string;
  lead?: ComponentChildren;
  aside?: ComponentChildren;
  waiting?: boolean;
  children?: ComponentChildren;
}): VNode {
  return (
    <section class="panel card">
      {props.waiting && <div class="waiting" />}
      <div class="body stack">
        <div>
          <div class="card-head">
            <h1 aria-live="polite">{props.title}</h1>
            {props.aside && <strong class="amount">{props.aside}</strong>}
          </div>
          {props.lead && <p class="muted">{props.lead}</p>}
        </div>
        {props.children}
      </div>
    </section>
  );
}

export function Code({ digits }: { digits: string }): VNode {
  return (
    <output class="figure code" aria-label="Code">
      {digits.slice(0, 3)} {digits.slice(3)}
    </output>
  );
}

export function BandBadge({ band }: { band: number }): VNode {
  const tone = (['warn', 'plain', 'good'] as const)[band] ?? 'plain';
  return <Badge tone={tone}>Rated {BANDS[band]}</Badge>;
}

export function Stars(props: { given: number | undefined; onRate(stars: number): void }): VNode {
  const { given = 0, onRate } = props;
  return (
    <fieldset class="stars" aria-label="Rating" disabled={given > 0}>
      {[1, 2, 3, 4, 5].map((stars) => (
        <button
          key={stars}
          type="button"
          aria-label={stars === 1 ? '1 star' : `${stars} stars`}
          aria-pressed={stars <= given}
          onClick={() => onRate(stars)}
        >
          <Icon name="star" size={28} />
        </button>
      ))}
    </fieldset>
  );
}

export function Facts({ rows }: { rows: [string, ComponentChildren][] }): VNode {
  return (
    <dl class="ride-facts">
      {rows.map(([name, value]) => (
        <div key={name}>
          <dt class="muted">{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

const STATUS = { pending: 'Awaits approval', active: 'Active', banned: 'Banned' };

export function AccountPanels(props: {
  app: MemberActions;
  view: MemberView;
  more?: [string, ComponentChildren][];
}): VNode | null {
  const { account, passes } = props.view;
  if (!account) return null;
  return (
    <>
      <Panel title="Account">
        <div class="body">
          <Facts
            rows={[
              ['Id', <code key="id">{account.key.slice(0, 12)}</code>],
              ['Status', account.status ? STATUS[account.status] : 'Enrolling'],
              ['Reputation', <BandBadge key="band" band={account.band} />],
              ['Passes left today', passes],
              ...(props.more ?? []),
            ]}
          />
        </div>
      </Panel>
      <KeysPanel directory={props.app.operator.directory} />
    </>
  );
}
