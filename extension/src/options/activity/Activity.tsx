// Everything that the extension has counted, sent and received, for the person to check.

import type { JSX } from 'preact';
import type {
  Activity as Log,
  NetworkState,
  RequestPurpose,
  RequestRecord,
  WaitingEvent,
} from '../../../../client/index.ts';
import { plural } from '../../../../protocol/plural.ts';
import { ROUTES } from '../../../../protocol/routes.ts';
import { dateOf } from '../../../../protocol/time.ts';
import type { Device } from '../../platform/device.ts';
import { findHoldup } from '../../ui/ad-state.ts';
import { HoldupNote } from '../../ui/HoldupNote.tsx';
import { SendNow } from '../../ui/SendNow.tsx';
import { countryName, momentOf, sizeOf } from '../../ui/words.ts';
import { Panel, Rows, Title } from '../parts.tsx';
import { type ScreenProps, useLive } from '../state.ts';
import { Ballot } from './Ballot.tsx';
import { AdName, PICKED_BY, Terms } from './terms.tsx';

const PURPOSES: Record<RequestPurpose, string> = {
  directory: 'Asked which list of ads is current',
  manifest: 'Read the rules that the trustees signed',
  keys: 'Read the keys that encrypt ballots',
  catalog: 'Read the list of ads',
  taxonomy: 'Read the list of topics',
  mask: 'Read the table that decodes a private fetch',
  pack: 'Read a pack of ads that everyone reads',
  enrolment: 'Enrolled this device’s key',
  tokens: 'Collected anonymous day passes',
  creatives: 'Fetched ads without saying which',
  ballot: 'Sent a ballot',
  inclusion: 'Read the trustees’ list of counted ballots',
};

const EVENTS = { view: 'View', click: 'Click', conversion: 'Purchase' };

export function Activity({ device, act }: ScreenProps): JSX.Element | null {
  const state = useLive(async (latest) => ({
    log: await latest.tab.activity(),
    holdup: await findHoldup(latest),
  }));
  if (!state) return null;
  const { log, holdup } = state;
  const { build } = device;
  return (
    <>
      <Title text="Activity">
        What this device has counted, and every request that it has made. Only you can see this
        page.
      </Title>
      {holdup && <HoldupNote {...holdup} class="banner" />}
      <NextBallot log={log} />
      <Panel id="ballots" title="Ballots" hint="Every ballot has the same size, whatever it says.">
        <Rows
          items={log.ballots}
          empty="None has left yet."
          row={(ballot) => (
            <Ballot
              key={ballot.sha256}
              ballot={ballot}
              open={ballot === log.ballots[0]}
              act={act}
            />
          )}
        />
      </Panel>
      <Panel id="seen" title="Ads you saw">
        <Rows
          items={log.seen}
          empty="None yet. An ad counts once it has been in front of you for a second."
          row={(seen) => (
            <li>
              <AdName {...seen} note={PICKED_BY[seen.reason]} />
              {seen.clicked && <span class="badge">Clicked</span>}
              <time>{momentOf(seen.at)}</time>
            </li>
          )}
        />
      </Panel>
      <Mishaps log={log} />
      <Panel
        id="requests"
        title="Requests"
        hint={`All go to ${new URL(build.server).host}. Opening a tab makes none.${
          build.pins ? '' : ` This demo build also reads the demo’s clock from ${ROUTES.demo}.`
        }`}
      >
        <Rows items={log.requests} empty="None yet." row={(request) => <Request {...request} />} />
      </Panel>
      {log.network && <Network network={log.network} device={device} />}
    </>
  );
}

function eventRow(event: WaitingEvent): JSX.Element {
  return (
    <li>
      <AdName {...event} />
      <span class="badge">{EVENTS[event.kind]}</span>
      <time>{momentOf(event.at)}</time>
    </li>
  );
}

function NextBallot({ log }: { log: Log }): JSX.Element {
  const { nextBallotAt, nextFetchAt, waiting, fault } = log;
  const times = [
    nextBallotAt && `It leaves on ${momentOf(nextBallotAt)}, a time drawn at random.`,
    nextFetchAt && `The next ads are fetched on ${momentOf(nextFetchAt)}.`,
  ];
  return (
    <Panel id="waiting" title="Your next ballot" hint={times.filter(Boolean).join(' ')}>
      <Rows items={waiting} empty="Nothing to count yet. It leaves all the same." row={eventRow} />
      {fault && (
        <p class="problem">
          The last try, on {momentOf(fault.at)}, failed: {fault.message}.
        </p>
      )}
      <SendNow />
    </Panel>
  );
}

function Mishaps({ log: { dropped, failedCreatives } }: { log: Log }): JSX.Element {
  return (
    <>
      {dropped.length > 0 && (
        <Panel
          title="Never sent"
          hint="These ads had left the list before a ballot could count them."
        >
          <Rows items={dropped} empty="" row={eventRow} />
        </Panel>
      )}
      {failedCreatives.length > 0 && (
        <Panel
          id="failed"
          title="Ads that failed their check"
          hint="What arrived was not what the signed list promised. It was not shown, and the server was not told."
        >
          <Rows
            items={failedCreatives}
            empty=""
            row={({ ad, catalog, at }) => (
              <li>
                <p>
                  Ad {ad}
                  <code class="muted">List {catalog.slice(0, 16)}…</code>
                </p>
                <time>{momentOf(at)}</time>
              </li>
            )}
          />
        </Panel>
      )}
    </>
  );
}

function Request({
  at,
  purpose,
  method,
  url,
  sent,
  received,
  outcome,
}: RequestRecord): JSX.Element {
  const { pathname } = new URL(url);
  return (
    <li>
      <p>
        {PURPOSES[purpose]}
        <code class="muted" title={url}>
          {method} {pathname}
        </code>
      </p>
      {outcome !== 'ok' && <span class="badge bad">{outcome.replaceAll('_', ' ')}</span>}
      <p class="figures">
        <span>
          {sizeOf(sent)} out, {sizeOf(received)} in
        </span>
        <time>{momentOf(at)}</time>
      </p>
    </li>
  );
}

function Network({ network, device }: { network: NetworkState; device: Device }): JSX.Element {
  const { catalog, serial, edition, ads, cachedAds, profile, minBatch, chainBrokenAt } = network;
  const pins = device.build.pins ?? device.demo?.network?.pins;
  const sums = `Sums of at least ${plural(minBatch, 'ballot')}`;
  return (
    <Panel
      id="network"
      title="The network"
      hint="Everyone in your edition should see the same fingerprint. Compare it with a friend’s, to be sure that the list was not made for you."
    >
      <Terms
        terms={{
          'List of ads': `Number ${serial} of edition ${edition}: ${plural(ads, 'ad')}, ${cachedAds} held here`,
          Fingerprint: <code>{catalog}</code>,
          Confirmed: momentOf(network.confirmedAt),
          'What is opened': profile === 'noised' ? `${sums}, with noise` : `${sums}, exactly`,
          'Keys in force': `${dateOf(network.firstDay)} to ${dateOf(network.lastDay)}`,
          'Placed in': network.country ? countryName(network.country) : 'No country',
          Trustees: pins?.trustees.map(({ name, key }) => (
            <p key={key}>
              {name} <code class="muted">{key}</code>
            </p>
          )),
        }}
      />
      {chainBrokenAt !== null && (
        <p class="problem">
          On {momentOf(chainBrokenAt)}, a new list could not be traced back to the one before it.
        </p>
      )}
    </Panel>
  );
}
