// Pieces that several of the console's screens show.
import type { VNode } from 'preact';
import type { Cells } from '../../../protocol/campaign-file.ts';
import type { AdView, Serving, ServingState } from '../../../protocol/console/campaigns.ts';
import { Badge, Dialog, Select, type Tone } from '../shared/controls.tsx';
import { useLoad } from '../shared/hooks.ts';
import { adImage, call } from './api.ts';
import { useConsole } from './session.ts';
import './card.css';

export const SERVING: Record<ServingState, [string, Tone]> = {
  serving: ['Serving', 'good'],
  no_audience: ['No audience', 'warn'],
  rate_zero: ['Paced to zero', 'warn'],
  publishing: ['Publishing', 'info'],
  no_slot: ['Waiting for a slot', 'warn'],
  not_started: ['Scheduled', 'info'],
  budget_spent: ['Budget spent', 'plain'],
  in_review: ['In review', 'warn'],
  paused: ['Paused', 'plain'],
  rejected: ['Rejected', 'bad'],
  ended: ['Ended', 'plain'],
  no_ads: ['No ads', 'plain'],
};

export function ServingBadge({ state }: Serving): VNode {
  const [label, tone] = SERVING[state];
  return <Badge tone={tone}>{label}</Badge>;
}

/** `stamp` is undefined for an ad with no image, and empty if it is not known. */
export function useAdImage(id: string, stamp: string | undefined): string | undefined {
  return useLoad(
    async () => (stamp === undefined ? undefined : adImage(id, stamp)),
    `${id} ${stamp}`,
  ).data;
}

/** The card as the new tab draws it. */
export function AdCard({ cells, image }: { cells: Cells; image: string | undefined }): VNode {
  const { headline, description, advertiser = '', url = '' } = cells;
  return (
    <div class="ad-card">
      <div class="ad-face">
        {image ? (
          <img src={image} alt="" />
        ) : (
          <span class="monogram" aria-hidden="true">
            {[...(advertiser || headline || '')][0]}
          </span>
        )}
        <h3 dir="auto">{headline}</h3>
        <p dir="auto">{description}</p>
        <span class="source">
          <bdi class="advertiser">{advertiser}</bdi>
          <span class="domain">
            <bdi>{URL.canParse(url) ? new URL(url).hostname : ''}</bdi>
          </span>
        </span>
      </div>
      <span class="label">Sponsored</span>
    </div>
  );
}

export function StoredAdCard({ id, cells, stamp }: AdView): VNode {
  return <AdCard cells={cells} image={useAdImage(id, cells.image ? stamp : undefined)} />;
}

const FACTS: [keyof Cells, string][] = [
  ['cpm', 'Per 1,000 views'],
  ['cpc', 'Per click'],
  ['start', 'From'],
  ['end', 'Until'],
  ['topics', 'Topics'],
  ['not_topics', 'Not with'],
  ['keywords', 'Keywords'],
  ['countries', 'Countries'],
  ['languages', 'Languages'],
  ['schedule', 'Hours'],
  ['url', 'Lands on'],
];

export function AdFacts({ cells }: { cells: Cells }): VNode {
  const { currency } = useConsole().network;
  return (
    <dl class="facts">
      {FACTS.filter(([field]) => cells[field]).map(([field, label]) => (
        <div key={field}>
          <dt>{label}</dt>
          <dd>
            {cells[field]}
            {field === 'cpm' || field === 'cpc' ? ` ${currency}` : ''}
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** For the operator alone. `none` names the choice of no advertiser, whose value is empty. */
export function AdvertiserSelect({
  none,
  value,
  onChange,
}: {
  none: string;
  value: string;
  onChange(id: string): void;
}): VNode | null {
  const { isOperator } = useConsole();
  const { data = [] } = useLoad(async () => (isOperator ? call('listAdvertisers', {}) : []), '');
  const options = data.map(({ id, name }) => [id, name] as const);
  return isOperator ? (
    <Select
      label="Advertiser"
      value={value}
      options={[['', none], ...options]}
      onChange={onChange}
    />
  ) : null;
}

export function SecretDialog({
  title,
  secret,
  onClose,
}: {
  title: string;
  secret: string;
  onClose(): void;
}): VNode {
  return (
    <Dialog title={title} confirm="Done" onClose={onClose}>
      <code class="secret">{secret}</code>
      <p class="muted">Copy it now. Only its hash is kept, so it cannot be shown again.</p>
    </Dialog>
  );
}
