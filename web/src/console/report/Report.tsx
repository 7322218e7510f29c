// The report. It reads itself again every few moments, so new totals appear as trustees open them.

import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import {
  type Grouping,
  REPORT_CAVEAT,
  type Report as ReportData,
} from '../../../../protocol/console/reports.ts';
import { plural } from '../../../../protocol/plural.ts';
import { dateOf, dayOfDate } from '../../../../protocol/time.ts';
import { Button, Notice, Pager, Segments, Select } from '../../shared/controls.tsx';
import { count } from '../../shared/figures.ts';
import { useAction, useLoad } from '../../shared/hooks.ts';
import { Icon } from '../../shared/Icon.tsx';
import { Empty, Heading, Panel } from '../../shared/layout.tsx';
import { call, download } from '../api.ts';
import { AdvertiserSelect } from '../parts.tsx';
import { days, percent, useConsole } from '../session.ts';
import { Chart } from './Chart.tsx';
import { LABELS, LiveCount, type Metric } from './figures.tsx';
import { ReportTable } from './ReportTable.tsx';
import './report.css';

const PAGE = 50;
const CHART_DAYS = 90;
const PERIODS = [
  ['all', 'All time'],
  ['7', 'Last 7 days'],
  ['30', 'Last 30 days'],
  ['90', 'Last 90 days'],
  ['custom', 'Choose days'],
] as const;
const GROUPINGS = [
  ['campaign', 'Campaigns'],
  ['ad', 'Ads'],
  ['day', 'Days'],
  ['bucket', 'Buckets'],
] as const;

export function Report({ campaign }: { campaign: string | undefined }): VNode {
  const { network, isOperator, refreshMs } = useConsole();
  const [period, setPeriod] = useState<(typeof PERIODS)[number][0]>('all');
  const [custom, setCustom] = useState({
    from: `${network.today.slice(0, 8)}01`,
    to: network.today,
  });
  const [advertiser, setAdvertiser] = useState('');
  const [by, setBy] = useState<Grouping>(isOperator || campaign ? 'ad' : 'campaign');
  const [metric, setMetric] = useState<Metric>('views');
  const [page, setPage] = useState({ of: '', offset: 0 });
  const exporting = useAction();

  const range =
    period === 'custom'
      ? { from: custom.from || undefined, to: custom.to || undefined }
      : period !== 'all' && { from: dateOf(dayOfDate(network.today) - Number(period) + 1) };
  const query = { ...range, campaign, advertiser: advertiser || undefined };
  const subject = JSON.stringify(query);
  const offset = page.of === subject + by ? page.offset : 0;
  const name = useLoad(
    async () => campaign && (await call('getCampaign', { id: campaign })).name,
    '',
  ).data;
  const { data, error } = useLoad(
    async () => {
      const [daily, table] = await Promise.all([
        call('getReport', { ...query, by: 'day', limit: CHART_DAYS }),
        call('getReport', { ...query, by, offset, limit: PAGE }),
      ]);
      return { daily, table, subject };
    },
    `${subject} ${by} ${offset}`,
    refreshMs,
  );

  const audit = (batches: string[]): void =>
    exporting.run(async () => {
      for (const id of batches)
        await download('exportBundle', { id, advertiser: query.advertiser });
    });

  return (
    <>
      <Heading title={name ? `Report: ${name}` : 'Report'} lead={data && describe(data.daily)}>
        {!campaign && (
          <AdvertiserSelect none="All advertisers" value={advertiser} onChange={setAdvertiser} />
        )}
        <Select label="Period" value={period} options={PERIODS} onChange={setPeriod} />
        {period === 'custom' &&
          (['from', 'to'] as const).map((end) => (
            <input
              key={end}
              type="date"
              aria-label={end}
              value={custom[end]}
              max={network.today}
              onChange={(event) => setCustom({ ...custom, [end]: event.currentTarget.value })}
            />
          ))}
        <Button onClick={() => exporting.run(() => download('exportReport', { ...query, by }))}>
          <Icon name="download" /> Export CSV
        </Button>
      </Heading>
      <Notice tone="bad">{error ?? exporting.error}</Notice>
      {data && (
        <div class="screen" key={data.subject}>
          <Panel>
            <Tiles report={data.table} metric={metric} onChange={setMetric} />
            <Chart rows={data.daily.rows} metric={metric} />
          </Panel>
          <Panel
            title="Breakdown"
            actions={<Segments label="Group by" value={by} options={GROUPINGS} onChange={setBy} />}
          >
            {data.table.rowCount > 0 ? (
              <ReportTable report={data.table} onAudit={audit} />
            ) : (
              <Empty icon="chart" title="Nothing to report yet">
                <a href="#/import">Import a campaign</a>. Its totals appear here once trustees have
                opened a batch of ballots.
              </Empty>
            )}
            <Pager
              offset={offset}
              limit={PAGE}
              total={data.table.rowCount}
              onChange={(next) => setPage({ of: subject + by, offset: next })}
            />
          </Panel>
          <small>
            {REPORT_CAVEAT} “First” counts each device once for a campaign. Days are UTC.
            {network.profile === 'noised' &&
              ' Trustees add noise to every count, so small ones can be negative; ± is one standard error, and 95% of figures lie within two.'}
          </small>
        </div>
      )}
    </>
  );
}

function describe({ from, to, ballots: { opened, waiting, unopened } }: ReportData): string {
  const parts = [
    days(from, to),
    `${plural(opened, 'ballot')} opened`,
    waiting > 0 && `${count(waiting)} still encrypted`,
    unopened > 0 && `${count(unopened)} never opened`,
  ];
  return parts.filter(Boolean).join(' · ');
}

function Tiles({
  report: { total, counters },
  metric,
  onChange,
}: {
  report: ReportData;
  metric: Metric;
  onChange(metric: Metric): void;
}): VNode {
  const { money } = useConsole();
  const reach = counters.includes('firstViews') ? (['firstViews'] as const) : [];
  return (
    <div class="tiles">
      {(['views', ...reach, 'clicks', 'ctr', 'conversions', 'spend'] as const).map((one) => {
        const isCount = one !== 'ctr' && one !== 'spend';
        return (
          <button
            key={one}
            type="button"
            data-metric={one}
            aria-pressed={one === metric}
            onClick={() => onChange(one)}
          >
            <span class="muted">{LABELS[one]}</span>
            <strong>
              {!total && '–'}
              {total &&
                (isCount ? (
                  <LiveCount value={total.counts[one]} />
                ) : one === 'spend' ? (
                  money(total.spend)
                ) : (
                  percent(total.ctr)
                ))}
            </strong>
            {total && isCount && total.error[one] > 0 && <small>±{count(total.error[one])}</small>}
          </button>
        );
      })}
    </div>
  );
}
