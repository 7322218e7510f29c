// One ballot: what it says in plain words, beside the bytes that left.

import { ChevronDown, Eye, Lock } from 'lucide-preact';
import type { JSX } from 'preact';
import type { BallotLine, BallotRecord, Inclusion } from '../../../../client/index.ts';
import { plural } from '../../../../protocol/plural.ts';
import { dateOf } from '../../../../protocol/time.ts';
import { ask } from '../../platform/ask.ts';
import { countryName, languageName, momentOf, sizeOf } from '../../ui/words.ts';
import type { ScreenProps } from '../state.ts';
import { AdName, PICKED_BY, Terms } from './terms.tsx';

const STATES = {
  sending: { label: 'Sending', tone: '' },
  accepted: { label: 'Receipt checked', tone: 'good' },
  refused: { label: 'Refused', tone: 'bad' },
  expired: { label: 'Too late to send', tone: 'bad' },
};

/** The start of an upload is its header and its day pass, so the end of the excerpt is shown. */
const HEX_SHOWN = 2 * 96;

function inWords({ views, firstView, reason, click, conversion }: BallotLine): string {
  const first = (isFirst: boolean): string => (isFirst ? ' (your first)' : '');
  return [
    views > 0 &&
      plural(views, 'view') + (views > 1 && firstView ? ' (with your first)' : first(firstView)),
    click !== 'none' && `1 click${first(click === 'first')}`,
    conversion !== 'none' && `1 purchase${first(conversion === 'first')}`,
    PICKED_BY[reason],
  ]
    .filter(Boolean)
    .join(', ');
}

function describe(inclusion: Inclusion): string {
  switch (inclusion.state) {
    case 'opened':
      return `The trustees signed for it, in a sum of ${plural(inclusion.ballots, 'ballot')}.`;
    case 'waiting':
      return 'Its sum has not been opened yet.';
    case 'missing':
      return 'The sums opened so far for its day do not hold it.';
  }
}

export function Ballot(
  props: { ballot: BallotRecord; open: boolean } & Pick<ScreenProps, 'act'>,
): JSX.Element {
  const { ballot, open, act } = props;
  const { sha256, size, excerpt, day, bucket, lines, state, receipt, fault, inclusion } = ballot;
  const { label, tone } = STATES[state];
  const readable = [
    dateOf(day),
    `edition ${bucket.edition}`,
    bucket.language ? languageName(bucket.language) : 'no language',
    bucket.country ? countryName(bucket.country) : 'no country',
  ];
  return (
    <li>
      <details class="ballot" open={open}>
        <summary>
          <p>
            {momentOf(ballot.sealedAt)}
            <span class="muted">
              {lines.length > 0 ? plural(lines.length, 'ad') : 'Empty'} · {sizeOf(size)}
            </span>
          </p>
          <span class={`badge ${tone}`}>{label}</span>
          <ChevronDown size={17} />
        </summary>
        <div class="sides">
          <div class="plain">
            <h3>
              <Eye size={15} /> What it says
            </h3>
            {lines.length === 0 && <p>Nothing. The server cannot tell it from a full one.</p>}
            {lines.map((line) => (
              <div key={line.ad}>
                <AdName {...line} />
                <p class="counts">{inWords(line)}</p>
              </div>
            ))}
          </div>
          <div class="sealed">
            <h3>
              <Lock size={15} /> What the server got
            </h3>
            <code>… {excerpt.slice(-HEX_SHOWN).replace(/..../g, '$& ')}…</code>
            <p>
              {plural(size, 'byte')}. It can read only: {readable.join(', ')}.
            </p>
          </div>
        </div>
        <Terms
          terms={{ 'SHA-256': <code>{sha256}</code>, 'Ballot key': <code>{ballot.key}</code> }}
        />
        {fault && <p class="problem">The last try failed: {fault.message}.</p>}
        {receipt && (
          <div class="row">
            <a
              class="button"
              download={`receipt-${dateOf(day)}.json`}
              href={`data:application/json,${encodeURIComponent(receipt)}`}
            >
              Save the receipt
            </a>
            {inclusion?.state !== 'opened' && (
              <button
                type="button"
                class="button"
                name="check"
                onClick={() => act(() => ask('checkBallot', sha256))}
              >
                Was it counted?
              </button>
            )}
            <p role="status" class="muted">
              {inclusion && describe(inclusion)}
            </p>
          </div>
        )}
      </details>
    </li>
  );
}
