// Writes or changes one ad, beside its card.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import {
  type Cells,
  FIELDS,
  type Finding,
  IMPORT_LIMITS,
} from '../../../../protocol/campaign-file.ts';
import type { Outcome } from '../../../../protocol/console/campaigns.ts';
import { Button, Field, Notice, Select } from '../../shared/controls.tsx';
import { useAction, useLoad } from '../../shared/hooks.ts';
import { Heading, Panel } from '../../shared/layout.tsx';
import { call, type Upload, uploadOf, useCall, webpUrl } from '../api.ts';
import { AdCard, AdvertiserSelect, useAdImage } from '../parts.tsx';
import { useConsole } from '../session.ts';
import { AD_SECTIONS, CAMPAIGN_FIELDS, type FormField } from './form.ts';

type Save = (edit: { cells: Cells; image?: Upload; dryRun: boolean }) => Promise<Outcome>;

/** With no campaign, it makes one too. */
export function NewAd({ campaign: id }: { campaign: string | undefined }): VNode {
  const session = useConsole();
  const [chosen, setChosen] = useState('');
  const { data: campaign, error } = useLoad(
    async () => (id ? call('getCampaign', { id }) : null),
    '',
  );
  if (campaign === undefined) return <Notice tone="bad">{error}</Notice>;
  const advertiser = campaign?.advertiser.id ?? (chosen || undefined);
  const save: Save = ({ cells, ...rest }) =>
    call('createAd', { ...rest, advertiser, cells: { campaign: campaign?.name, ...cells } });
  return (
    <>
      <Heading
        title={campaign ? 'New ad' : 'New campaign'}
        lead={campaign?.name ?? 'A budget, and its first ad.'}
      >
        {!campaign && (
          <AdvertiserSelect none="By business name" value={chosen} onChange={setChosen} />
        )}
      </Heading>
      <AdForm
        stored={{}}
        business={(campaign ?? session).advertiser?.name}
        campaign={id}
        save={save}
      />
    </>
  );
}

export function EditAd({ id }: { id: string }): VNode {
  const { data: ad, error } = useCall('getAd', { id });
  const image = useAdImage(id, ad?.cells.image ? ad.stamp : undefined);
  if (!ad) return <Notice tone="bad">{error}</Notice>;
  return (
    <>
      <Heading
        title="Edit ad"
        lead={`${ad.campaign.name} · New text, image or keywords, or a lower price, need approval again.`}
      />
      <AdForm
        stored={ad.cells}
        storedImage={image}
        campaign={ad.campaign.id}
        save={(edit) => call('editAd', { ...edit, id })}
      />
    </>
  );
}

function AdForm(props: {
  stored: Cells;
  storedImage?: string;
  business?: string;
  campaign: string | undefined;
  save: Save;
}): VNode {
  const { stored, campaign, save } = props;
  const [cells, setCells] = useState(stored);
  const [image, setImage] = useState<Upload>();
  const [errors, setErrors] = useState<Finding[]>([]);
  const topics = useCall('listTopics', {}).data ?? [];
  const action = useAction();
  const set = (field: keyof Cells, value: string): void =>
    setCells((last) => ({ ...last, [field]: value }));

  const submit = (event: Event): void => {
    event.preventDefault();
    const changed = FIELDS.filter((field) => (cells[field] ?? '') !== (stored[field] ?? ''));
    const edit = {
      cells: Object.fromEntries(changed.map((field) => [field, cells[field]?.trim() || '[]'])),
      image,
    };
    action.run(async () => {
      const checked = await save({ ...edit, dryRun: true });
      setErrors(checked.errors);
      if (checked.errors.length > 0) return;
      const { ads } = await save({ ...edit, dryRun: false });
      location.hash = `#/campaigns/${campaign ?? ads[0]?.campaign}`;
    });
  };
  const choose = (file: File | undefined): void =>
    action.run(async () => {
      setImage(file && (await uploadOf(file, IMPORT_LIMITS.imageBytes)));
      set('image', file?.name ?? '');
    });

  const input = ({ field, limit, ...rest }: FormField): VNode => {
    const value = cells[field] ?? '';
    const over =
      limit && [...value].length > limit
        ? `${[...value].length} characters; the limit is ${limit}`
        : undefined;
    const problem = over ?? errors.find(({ column }) => column === field)?.message;
    const hint = limit ? `${[...value].length} of ${limit}` : rest.hint;
    const type = field === 'start' || field === 'end' ? 'date' : 'text';
    return (
      <div key={field} class="field">
        <Field
          {...rest}
          type={type}
          hint={hint}
          problem={problem}
          value={value}
          onChange={(text) => set(field, text)}
        />
        {field.endsWith('topics') && (
          <Select
            label={`Add to ${rest.label}`}
            value=""
            options={[
              ['', 'Add a topic…'],
              ...topics.map(
                ({ path, name }) => [path, path.includes('/') ? `\u2003${name}` : name] as const,
              ),
            ]}
            onChange={(path) => set(field, [value.trim(), path].filter(Boolean).join('; '))}
          />
        )}
      </div>
    );
  };
  const sections = Object.entries({
    ...(!campaign && { Campaign: CAMPAIGN_FIELDS }),
    ...AD_SECTIONS,
  });
  const preview = image ? webpUrl(image.data) : cells.image ? props.storedImage : undefined;

  return (
    <form class="editor" onSubmit={submit}>
      <div class="screen">
        {sections.map(([title, fields]) => (
          <Panel key={title} title={title}>
            <div class="body fields">{fields.map(input)}</div>
          </Panel>
        ))}
      </div>
      <aside class="stack">
        <AdCard
          cells={{
            ...cells,
            headline: cells.headline || 'Your headline',
            advertiser: cells.advertiser || props.business,
          }}
          image={preview}
        />
        <div class="row">
          <label class="button small">
            Choose an image
            <input
              type="file"
              class="unseen"
              accept="image/png,image/jpeg,image/webp,image/avif,image/gif"
              onChange={(event) => choose(event.currentTarget.files?.[0])}
            />
          </label>
          {cells.image && (
            <Button kind="small" onClick={() => choose(undefined)}>
              Remove
            </Button>
          )}
        </div>
        <small>
          Best at 640 × 360. It is made small enough for every device to fetch in private.
        </small>
        <Notice tone="bad">
          {action.error ?? errors.map(({ column, message }) => `${column}: ${message}`).join('\n')}
        </Notice>
        <div class="row">
          <button type="submit" class="button primary" disabled={action.busy}>
            Save
          </button>
          <a class="button" href={`#/campaigns/${campaign ?? ''}`}>
            Cancel
          </a>
        </div>
      </aside>
    </form>
  );
}
