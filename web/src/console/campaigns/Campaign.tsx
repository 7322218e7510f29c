// One campaign: why it is or is not serving, its budget, and its ads.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { CampaignView } from '../../../../protocol/console/campaigns.ts';
import { decimalOf } from '../../../../protocol/money.ts';
import { Button, Dialog, Field, Notice, Pager } from '../../shared/controls.tsx';
import { useAction } from '../../shared/hooks.ts';
import { Icon } from '../../shared/Icon.tsx';
import { Heading, Panel } from '../../shared/layout.tsx';
import { call, useCall } from '../api.ts';
import { RejectDialog } from '../operator/Review.tsx';
import { AdFacts, SERVING, ServingBadge, StoredAdCard } from '../parts.tsx';
import { moment, useConsole } from '../session.ts';
import { BudgetMeter, flightOf } from './Campaigns.tsx';

const PAGE = 20;

export function Campaign({ id }: { id: string }): VNode {
  const { isOperator, refreshMs } = useConsole();
  const [offset, setOffset] = useState(0);
  const [dialog, setDialog] = useState<VNode | null>(null);
  const loaded = useCall('getCampaign', { id }, 2 * refreshMs);
  const ads = useCall('listAds', { campaign: id, offset, limit: PAGE }, 2 * refreshMs);
  const action = useAction();
  const campaign = loaded.data;
  if (!campaign) return <Notice tone="bad">{loaded.error}</Notice>;

  const reload = (): void => {
    setDialog(null);
    loaded.reload();
    ads.reload();
  };
  const change = (work: () => Promise<unknown>): void => action.run(() => work().then(reload));
  const flip = (status: string | undefined): 'paused' | 'active' =>
    status === 'active' ? 'paused' : 'active';
  const [state, tone] = SERVING[campaign.serving.state];
  const isPaid = (campaign.budget ?? campaign.dailyBudget) !== null;
  const ending = (
    <Dialog
      title={`End ${campaign.name}?`}
      confirm="End campaign"
      onConfirm={() => call('editCampaign', { id, status: 'ended' })}
      onClose={reload}
    >
      <p>
        Its ads stop showing. Views and clicks that devices have yet to report are still counted,
        and billed within the budget.
      </p>
    </Dialog>
  );

  return (
    <>
      <Heading title={campaign.name} lead={`${campaign.advertiser.name} · ${flightOf(campaign)}`}>
        <a class="button" href={`#/report/${id}`}>
          <Icon name="chart" /> Report
        </a>
        {isPaid && (
          <Button onClick={() => setDialog(<BudgetDialog campaign={campaign} onClose={reload} />)}>
            Change budget
          </Button>
        )}
        <Button
          disabled={action.busy}
          onClick={() => change(() => call('editCampaign', { id, status: flip(campaign.status) }))}
        >
          {campaign.status === 'active' ? 'Pause campaign' : 'Resume campaign'}
        </Button>
        {campaign.status !== 'ended' && (
          <Button kind="danger" onClick={() => setDialog(ending)}>
            End
          </Button>
        )}
      </Heading>
      <Notice tone="bad">{action.error ?? loaded.error ?? ads.error}</Notice>
      <Notice tone={tone}>
        <strong>{state}.</strong> {campaign.serving.explanation}
      </Notice>
      {isPaid && (
        <Panel>
          <Money {...campaign} />
        </Panel>
      )}
      <Panel
        title="Ads"
        actions={
          <a class="button small" href={`#/campaigns/${id}/new`}>
            <Icon name="plus" size={15} /> Add an ad
          </a>
        }
      >
        {ads.data?.items.map((ad) => (
          <article key={ad.id} class="ad-row">
            <StoredAdCard {...ad} />
            <div class="stack">
              <div class="row">
                <ServingBadge {...ad.serving} />
                <span class="muted wrap">{ad.serving.explanation}</span>
              </div>
              <AdFacts cells={ad.cells} />
              <div class="row">
                <a class="button small" href={`#/campaigns/${id}/${ad.id}`}>
                  Edit
                </a>
                <Button
                  kind="small"
                  disabled={action.busy}
                  onClick={() =>
                    change(() =>
                      call('editAd', { id: ad.id, cells: { status: flip(ad.cells.status) } }),
                    )
                  }
                >
                  {ad.cells.status === 'active' ? 'Pause' : 'Resume'}
                </Button>
                {isOperator &&
                  (ad.review === 'approved' ? (
                    <Button
                      kind="small danger"
                      onClick={() => setDialog(<RejectDialog ad={ad} onClose={reload} />)}
                    >
                      Reject
                    </Button>
                  ) : (
                    <Button
                      kind="small"
                      onClick={() =>
                        change(() =>
                          call('reviewAds', {
                            ads: [{ id: ad.id, stamp: ad.stamp }],
                            verdict: 'approved',
                          }),
                        )
                      }
                    >
                      Approve
                    </Button>
                  ))}
              </div>
            </div>
          </article>
        ))}
        <Pager offset={offset} limit={PAGE} total={ads.data?.total ?? 0} onChange={setOffset} />
      </Panel>
      <small>
        {campaign.published !== null &&
          `The last catalog went out on ${moment(campaign.published)}. `}
        A change reaches each device when it next checks. One that cannot check for 48 hours stops
        showing paid ads.
      </small>
      {dialog}
    </>
  );
}

function Money(campaign: CampaignView): VNode {
  const { money } = useConsole();
  const { spend, budget, dailyBudget, free, rate } = campaign;
  const tiles = [
    ['Daily budget', dailyBudget ? money(dailyBudget) : '–', 'On average over the days served'],
    ['Delivered free', money(free), 'Above the budget; final once invoiced'],
    [
      'Pacing today',
      rate === null ? '–' : `${(100 * rate).toFixed(rate < 0.1 ? 1 : 0)}%`,
      'Of the chances to show it',
    ],
  ];
  return (
    <div class="tiles">
      <div>
        <span class="muted">Spend</span>
        <strong>{money(spend)}</strong>
        <BudgetMeter {...campaign} />
        <small>
          {budget ? `${money(budget - spend)} left of ${money(budget)}` : 'No total budget'}
        </small>
      </div>
      {tiles.map(([label, value, note]) => (
        <div key={label}>
          <span class="muted">{label}</span>
          <strong>{value}</strong>
          <small>{note}</small>
        </div>
      ))}
    </div>
  );
}

function BudgetDialog({ campaign, onClose }: { campaign: CampaignView; onClose(): void }): VNode {
  const { currency } = useConsole().network;
  const [budget, setBudget] = useState(campaign.budget ? decimalOf(campaign.budget) : '');
  const [daily, setDaily] = useState(campaign.dailyBudget ? decimalOf(campaign.dailyBudget) : '');
  const save = (): Promise<unknown> =>
    call('editCampaign', { id: campaign.id, budget: budget || '[]', daily_budget: daily || '[]' });
  return (
    <Dialog title="Change the budget" confirm="Save" onConfirm={save} onClose={onClose}>
      <Field
        label={`Total budget (${currency})`}
        value={budget}
        onChange={setBudget}
        hint="You are never billed more than this."
      />
      <Field
        label={`Daily budget (${currency})`}
        value={daily}
        onChange={setDaily}
        hint="Give one of the two, or both."
      />
    </Dialog>
  );
}
