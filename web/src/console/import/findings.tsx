// What a dry run found: errors to fix in place, warnings, and the difference that it would make.
import type { VNode } from 'preact';
import type { Finding } from '../../../../protocol/campaign-file.ts';
import type { Outcome } from '../../../../protocol/console/campaigns.ts';
import { Badge } from '../../shared/controls.tsx';
import { Panel, Table } from '../../shared/layout.tsx';
import { webpUrl } from '../api.ts';
import { AdCard, useAdImage } from '../parts.tsx';

export interface Correction {
  row: number;
  column: string;
  value: string;
}

const SHOWN = 100;

function Place({ row, column }: Finding): VNode {
  return (
    <>
      <td class="narrow">{row ?? '–'}</td>
      <td class="narrow">
        <code class="whole">{column}</code>
      </td>
    </>
  );
}

function More({ count }: { count: number }): VNode | null {
  return count > SHOWN ? <footer class="muted">Only the first {SHOWN} are shown.</footer> : null;
}

export function Errors(props: {
  errors: Finding[];
  corrections: Correction[];
  onCorrect(fix: Correction): void;
  onSubmit(): void;
}): VNode | null {
  const { errors, corrections, onCorrect, onSubmit } = props;
  if (errors.length === 0) return null;
  return (
    <Panel title="Errors">
      <Table head={['Row', 'Column', 'What is wrong', 'Fix it here']}>
        {errors.slice(0, SHOWN).map((error) => {
          const { row, column, value, message } = error;
          const fixed = corrections.find((fix) => fix.row === row && fix.column === column);
          return (
            <tr key={`${row} ${column} ${message}`}>
              <Place {...error} />
              <td class="wrap">{message}</td>
              <td>
                {row !== null && column !== null && (
                  <input
                    class="fix"
                    aria-label={`Row ${row}, ${column}`}
                    aria-invalid={!fixed || fixed.value === value}
                    value={fixed?.value ?? value ?? ''}
                    onInput={(event) =>
                      onCorrect({ row, column, value: event.currentTarget.value })
                    }
                    onKeyDown={(event) => event.key === 'Enter' && onSubmit()}
                  />
                )}
              </td>
            </tr>
          );
        })}
      </Table>
      <More count={errors.length} />
    </Panel>
  );
}

export function Warnings({ warnings }: { warnings: Finding[] }): VNode | null {
  if (warnings.length === 0) return null;
  return (
    <Panel title="Warnings">
      <Table head={['Row', 'Column', 'Note']}>
        {warnings.slice(0, SHOWN).map((warning) => (
          <tr key={JSON.stringify(warning)}>
            <Place {...warning} />
            <td class="wrap">{warning.message}</td>
          </tr>
        ))}
      </Table>
      <More count={warnings.length} />
    </Panel>
  );
}

export function Changes({ changes, ads }: Outcome): VNode | null {
  if (changes.length === 0) return null;
  return (
    <>
      <div class="cards">
        {ads.map((ad) => (
          <Preview key={ad.id} {...ad} />
        ))}
      </div>
      <Panel title="Changes">
        <Table head={['Row', 'Change', 'To what', 'Details']}>
          {changes
            .slice(0, SHOWN)
            .map(({ kind, action, row, campaign, headline, fields, needsReview }) => (
              <tr key={`${kind} ${row}`}>
                <td>{row}</td>
                <td>
                  <Badge tone={action === 'add' ? 'good' : 'info'}>
                    {action === 'add' ? 'New' : 'Changed'} {kind}
                  </Badge>
                </td>
                <td class="wrap">
                  {headline ?? campaign}
                  {headline && <small>{campaign}</small>}
                </td>
                <td class="wrap">
                  {fields.map(({ field, from, to }) => (
                    <div key={field}>
                      <code>{field}</code>{' '}
                      {from && (
                        <>
                          <del>{from}</del> →{' '}
                        </>
                      )}
                      <ins>{to || 'none'}</ins>
                    </div>
                  ))}
                  {needsReview && <small>Needs approval</small>}
                </td>
              </tr>
            ))}
        </Table>
        <More count={changes.length} />
      </Panel>
    </>
  );
}

function Preview({ id, cells, image }: Outcome['ads'][number]): VNode {
  const stored = useAdImage(id, cells.image && !image ? '' : undefined);
  return <AdCard cells={cells} image={image ? webpUrl(image) : stored} />;
}
