// What Activity's panels share.
import { type ComponentChildren, Fragment, type JSX } from 'preact';
import type { AdLabel, Reason } from '../../../../client/index.ts';

export const PICKED_BY: Record<Reason, string | undefined> = {
  none: undefined,
  interest: 'picked by an interest',
  search: 'picked by a search',
};

export function AdName({ headline, advertiser, note }: AdLabel & { note?: string }): JSX.Element {
  return (
    <p>
      <bdi>{headline}</bdi>
      <span class="muted">
        <bdi>{advertiser}</bdi>
        {advertiser && note && ' · '}
        {note}
      </span>
    </p>
  );
}

export function Terms({ terms }: { terms: Record<string, ComponentChildren> }): JSX.Element {
  return (
    <dl class="terms">
      {Object.entries(terms).map(([term, value]) => (
        <Fragment key={term}>
          <dt>{term}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}
