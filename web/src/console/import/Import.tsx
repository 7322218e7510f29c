// Uploads a campaign file: a dry run first, cells fixed in place, and then all of it or nothing.

import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type Cells, IMPORT_LIMITS } from '../../../../protocol/campaign-file.ts';
import type { Outcome } from '../../../../protocol/console/campaigns.ts';
import { plural } from '../../../../protocol/plural.ts';
import { Button, Field, Notice, Select } from '../../shared/controls.tsx';
import { saveFile } from '../../shared/files.tsx';
import { useAction } from '../../shared/hooks.ts';
import { Empty, Heading, Panel } from '../../shared/layout.tsx';
import { call, type Input, uploadOf } from '../api.ts';
import { AdvertiserSelect } from '../parts.tsx';
import { useConsole } from '../session.ts';
import { Changes, type Correction, Errors, Warnings } from './findings.tsx';

type Request = Partial<Input<'importFile'>>;

const IMAGE = /\.(?:png|jpe?g|webp|avif|gif|svg)$/i;
const FORMATS = {
  blindtab: 'Blindtab',
  google: 'Google Ads Editor',
  microsoft: 'Microsoft bulk',
  ethicalads: 'EthicalAds',
};
const DATES = [
  ['', 'Dates: as the file shows'],
  ['dmy', 'Dates: day first'],
  ['mdy', 'Dates: month first'],
] as const;
const DEFAULTS: [keyof Cells, string][] = [
  ['campaign', 'Campaign'],
  ['cpm', 'Price per 1,000 views'],
  ['budget', 'Total budget'],
];
const EXAMPLE = `campaign,ad_id,headline,description,url,image,start,end,budget,cpm,topics,countries
Spring,spring-1,Take the long way home,Light steel bikes built to your size.,https://shop.example/bikes,,,,500.00,2.50,sports/cycling,DE; FR
`;

export function Import(): VNode {
  const { refresh } = useConsole();
  const [request, setRequest] = useState<Request>({});
  const [outcome, setOutcome] = useState<Outcome>();
  /** The request that the outcome answers. Only that one may be applied. */
  const [checked, setChecked] = useState<Request>();
  const action = useAction();
  const { file, images = [], corrections = [], defaults = {} } = request;

  async function send(next: Request, dryRun = true): Promise<void> {
    setRequest(next);
    if (!next.file) return;
    setOutcome(await call('importFile', { ...next, file: next.file, dryRun }));
    setChecked(next);
    if (dryRun) return;
    setRequest({ advertiser: next.advertiser });
    refresh();
  }
  const recheck = (change: Request = {}): void => action.run(() => send({ ...request, ...change }));
  const add = (files: File[]): void =>
    action.run(async () => {
      const table = files.find(({ name }) => !IMAGE.test(name));
      const added = await Promise.all(
        files
          .filter(({ name }) => IMAGE.test(name))
          .map((one) => uploadOf(one, IMPORT_LIMITS.imageBytes)),
      );
      const kept = images.filter(({ name }) => !added.some((one) => one.name === name));
      const fresh = table && {
        file: await uploadOf(table, IMPORT_LIMITS.fileBytes),
        corrections: [],
      };
      if (fresh) setOutcome(undefined);
      await send({ ...request, ...fresh, images: [...kept, ...added] });
    });
  const correct = (fix: Correction): void => {
    const others = corrections.filter(
      ({ row, column }) => row !== fix.row || column !== fix.column,
    );
    setRequest({ ...request, corrections: [...others, fix] });
  };

  const isReady = checked === request && outcome?.errors.length === 0;
  const chosen = [file?.name, images.length > 0 && plural(images.length, 'image')]
    .filter(Boolean)
    .join(' and ');
  return (
    <>
      <Heading title="Import" lead="Nothing changes until you have seen what would.">
        <AdvertiserSelect
          none="Advertiser of each row"
          value={request.advertiser ?? ''}
          onChange={(id) => recheck({ advertiser: id || undefined })}
        />
        <Button onClick={() => saveFile('example.csv', new Blob([EXAMPLE]))}>Example file</Button>
      </Heading>
      {outcome?.saved && (
        <Notice tone="good">
          <strong>Imported.</strong> {plural(outcome.added, 'ad')} added and {outcome.changed}{' '}
          changed.{' '}
          {outcome.changes.some(({ needsReview }) => needsReview) &&
            'New creatives show once the operator approves them. '}
          <a href="#/campaigns">See your campaigns</a>
        </Notice>
      )}
      <DropZone chosen={chosen} onFiles={add} />
      <Notice tone="bad">{action.error}</Notice>
      {file && outcome && (
        <>
          <div class="row apart">
            <div>
              <h2>{summary(outcome)}</h2>
              <small>
                {outcome.format && `Read as ${FORMATS[outcome.format]}`}
                {corrections.length > 0 &&
                  `, with ${plural(corrections.length, 'cell')} fixed here but not in your file`}
              </small>
            </div>
            <div class="row">
              <Select
                label="Order of dates"
                value={request.dates ?? ''}
                options={DATES}
                onChange={(dates) => recheck({ dates: dates || undefined })}
              />
              {isReady ? (
                <Button
                  kind="primary"
                  disabled={action.busy || outcome.changes.length === 0}
                  onClick={() => action.run(() => send(request, false))}
                >
                  Import
                </Button>
              ) : (
                <Button kind="primary" disabled={action.busy} onClick={() => recheck()}>
                  Check again
                </Button>
              )}
            </div>
          </div>
          <Errors
            errors={outcome.errors}
            corrections={corrections}
            onCorrect={correct}
            onSubmit={() => recheck()}
          />
          {(Object.keys(defaults).length > 0 ||
            outcome.errors.some(
              ({ value, column }) => value === null && DEFAULTS.some(([field]) => field === column),
            )) && (
            <Panel title="For rows that leave these blank">
              <div class="body row">
                {DEFAULTS.map(([field, label]) => (
                  <Field
                    key={field}
                    label={label}
                    value={defaults[field] ?? ''}
                    onChange={(text) =>
                      setRequest({ ...request, defaults: { ...defaults, [field]: text } })
                    }
                  />
                ))}
              </div>
            </Panel>
          )}
          <Warnings warnings={outcome.warnings} />
          {outcome.errors.length === 0 && <Changes {...outcome} />}
        </>
      )}
    </>
  );
}

function summary({ errors, added, changed, unchanged, changes }: Outcome): string {
  if (errors.length > 0) return `${plural(errors.length, 'error')} to fix first`;
  if (changes.length === 0) return 'This file changes nothing';
  return `${plural(added, 'ad')} to add, ${changed} to change, ${unchanged} unchanged`;
}

function DropZone({ chosen, onFiles }: { chosen: string; onFiles(files: File[]): void }): VNode {
  const [over, setOver] = useState(false);
  const drag =
    (isOver: boolean) =>
    (event: DragEvent): void => {
      event.preventDefault();
      setOver(isOver);
      if (event.type === 'drop') onFiles([...(event.dataTransfer?.files ?? [])]);
    };
  return (
    <label
      class="drop"
      data-over={over}
      onDragOver={drag(true)}
      onDragLeave={drag(false)}
      onDrop={drag(false)}
    >
      <input
        type="file"
        class="unseen"
        aria-label="Campaign file and images"
        multiple
        onChange={({ currentTarget }) => {
          onFiles([...(currentTarget.files ?? [])]);
          // So that choosing the same file again, after editing it, is noticed.
          currentTarget.value = '';
        }}
      />
      {chosen ? (
        <p class="chosen">
          <strong>{chosen}</strong> <span class="muted">Drop more images, or another file.</span>
        </p>
      ) : (
        <Empty icon="upload" title="Drop a campaign file and its images, or choose them">
          CSV, TSV or xlsx, from Google Ads Editor, Microsoft Advertising, EthicalAds or your own
          spreadsheet. Up to {IMPORT_LIMITS.fileBytes / 2 ** 20} MB, and{' '}
          {IMPORT_LIMITS.imageBytes / 2 ** 20} MB an image.
        </Empty>
      )}
    </label>
  );
}
