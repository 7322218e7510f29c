// The ads that wait for the operator's verdict.

import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { AdView } from '../../../../protocol/console/campaigns.ts';
import { plural } from '../../../../protocol/plural.ts';
import { Button, Dialog, Field, Notice } from '../../shared/controls.tsx';
import { useAction } from '../../shared/hooks.ts';
import { Empty, Heading, Panel } from '../../shared/layout.tsx';
import { call, useCall } from '../api.ts';
import { AdFacts, StoredAdCard } from '../parts.tsx';
import { useConsole } from '../session.ts';

export function Review(): VNode {
  const { refresh } = useConsole();
  // Not read again by itself: an ad must not change under the reviewer's eyes.
  const { data, error, reload } = useCall('listAds', { review: 'pending', limit: 20 });
  const [rejecting, setRejecting] = useState<AdView>();
  const action = useAction();
  const done = (): void => {
    setRejecting(undefined);
    reload();
    refresh();
  };
  const approve = (ads: AdView[]): void =>
    action.run(() =>
      call('reviewAds', {
        ads: ads.map(({ id, stamp }) => ({ id, stamp })),
        verdict: 'approved',
      }).finally(done),
    );
  const ads = data?.items ?? [];

  return (
    <>
      <Heading
        title="Review"
        lead={
          data?.total
            ? `${plural(data.total, 'ad')} waiting. None shows until you approve it.`
            : 'No ad shows until you approve it.'
        }
      >
        {ads.length > 1 && (
          <Button disabled={action.busy} onClick={() => approve(ads)}>
            Approve these {ads.length}
          </Button>
        )}
      </Heading>
      <Notice tone="bad">{action.error ?? error}</Notice>
      {data && (
        <Panel>
          {ads.length === 0 && (
            <Empty icon="check" title="Nothing is waiting">
              New and edited ads appear here.
            </Empty>
          )}
          {ads.map((ad) => (
            <article key={ad.id} class="ad-row">
              <StoredAdCard {...ad} />
              <div class="stack">
                <h2 class="wrap">
                  {ad.advertiser.name} <span class="muted">·</span>{' '}
                  <a href={`#/campaigns/${ad.campaign.id}`}>{ad.campaign.name}</a>
                </h2>
                <AdFacts cells={ad.cells} />
                <div class="row">
                  <Button kind="primary" disabled={action.busy} onClick={() => approve([ad])}>
                    Approve
                  </Button>
                  <Button kind="danger" onClick={() => setRejecting(ad)}>
                    Reject
                  </Button>
                  <a class="button" href={ad.cells.url} target="_blank" rel="noreferrer">
                    Open landing page
                  </a>
                </div>
              </div>
            </article>
          ))}
        </Panel>
      )}
      {rejecting && <RejectDialog ad={rejecting} onClose={done} />}
    </>
  );
}

export function RejectDialog({
  ad: { id, stamp, cells },
  onClose,
}: {
  ad: AdView;
  onClose(): void;
}): VNode {
  const [note, setNote] = useState('');
  const reject = (): Promise<unknown> =>
    call('reviewAds', { ads: [{ id, stamp }], verdict: 'rejected', note });
  return (
    <Dialog
      title={`Reject “${cells.headline}”`}
      confirm="Reject ad"
      onConfirm={reject}
      onClose={onClose}
    >
      <Field
        label="Reason"
        hint="The advertiser sees this."
        required
        value={note}
        onChange={setNote}
      />
    </Dialog>
  );
}
