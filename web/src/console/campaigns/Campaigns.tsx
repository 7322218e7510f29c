import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { CampaignView } from '../../../../protocol/console/campaigns.ts';
import { Button, Notice, Pager } from '../../shared/controls.tsx';
import { count } from '../../shared/figures.ts';
import { useAction } from '../../shared/hooks.ts';
import { Icon } from '../../shared/Icon.tsx';
import { Empty, Heading, Panel, Table } from '../../shared/layout.tsx';
import { download, useCall } from '../api.ts';
import { ServingBadge } from '../parts.tsx';
import { day, days, useConsole } from '../session.ts';

const PAGE = 50;

export function flightOf({ start, end }: CampaignView): string {
  if (start && end) return days(start, end);
  if (start) return `From ${day(start)}`;
  return end ? `Until ${day(end)}` : 'No end date';
}

export function BudgetMeter({ spend, budget }: CampaignView): VNode | null {
  return budget ? (
    <div class="meter">
      <div style={{ width: `${(100 * spend) / budget}%` }} />
    </div>
  ) : null;
}

export function Campaigns(): VNode {
  const { isOperator, money, refreshMs } = useConsole();
  const [{ search, offset }, setView] = useState({ search: '', offset: 0 });
  const { data, error } = useCall('listCampaigns', { search, offset, limit: PAGE }, 2 * refreshMs);
  const exporting = useAction();

  return (
    <>
      <Heading title="Campaigns" lead="Each has a budget, and ads that share it.">
        <input
          type="search"
          aria-label="Search"
          placeholder="Search"
          maxLength={200}
          value={search}
          onInput={(event) => setView({ search: event.currentTarget.value, offset: 0 })}
        />
        <Button onClick={() => exporting.run(() => download('exportAds', {}))}>
          <Icon name="download" /> Export
        </Button>
        <a class="button primary" href="#/campaigns/new">
          <Icon name="plus" /> New campaign
        </a>
      </Heading>
      <Notice tone="bad">{error ?? exporting.error}</Notice>
      {data && (
        <Panel>
          {data.total === 0 ? (
            <Empty icon="flag" title={search ? 'No campaign matches' : 'No campaigns yet'}>
              <a href="#/campaigns/new">Write an ad</a>, or <a href="#/import">import the file</a>{' '}
              that you already have.
            </Empty>
          ) : (
            <Table head={['Campaign', 'State', 'Flight', '>Ads', 'Spend']}>
              {data.items.map((campaign) => {
                const { id, name, advertiser, serving, ads, spend, budget, dailyBudget } = campaign;
                const limit = budget
                  ? ` of ${money(budget)}`
                  : dailyBudget
                    ? ` · up to ${money(dailyBudget)} a day`
                    : 'House ads';
                return (
                  <tr key={id}>
                    <td class="wrap">
                      <a href={`#/campaigns/${id}`}>
                        <strong>{name}</strong>
                      </a>
                      {isOperator && <small>{advertiser.name}</small>}
                    </td>
                    <td title={serving.explanation}>
                      <ServingBadge {...serving} />
                    </td>
                    <td class="muted">{flightOf(campaign)}</td>
                    <td class="number">{count(ads)}</td>
                    <td>
                      <div class="spend">
                        <span>
                          {(budget ?? dailyBudget) && money(spend)}
                          <span class="muted">{limit}</span>
                        </span>
                        <BudgetMeter {...campaign} />
                      </div>
                    </td>
                  </tr>
                );
              })}
            </Table>
          )}
          <Pager
            offset={offset}
            limit={PAGE}
            total={data.total}
            onChange={(next) => setView({ search, offset: next })}
          />
        </Panel>
      )}
    </>
  );
}
