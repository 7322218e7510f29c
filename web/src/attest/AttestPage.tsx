import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { issuerStatus } from '../../../apps/attest/issuer.ts';
import type { IssuerStatus } from '../../../protocol/attest/messages.ts';
import { asRefusal } from '../../../protocol/errors.ts';
import { Badge, Notice } from '../shared/controls.tsx';
import { useLoad } from '../shared/hooks.ts';
import { PhoneShell, type Tab } from '../shared/phone.tsx';
import { useSaved } from '../shared/shelf.ts';
import { CarTab } from './CarTab.tsx';
import { IssuerTab } from './IssuerTab.tsx';
import { Limits } from './Limits.tsx';
import { RoadTab } from './RoadTab.tsx';
import { car, type Link, server } from './session.ts';
import { useRoad } from './use-road.ts';

/** Null if the server runs no issuer. */
function statusOrNone(): Promise<IssuerStatus | null> {
  return issuerStatus(server).catch((error) =>
    asRefusal(error)?.code === 'not_found' ? null : Promise.reject(error),
  );
}

export function AttestPage({ link }: { link: Link }): VNode {
  const [token, setToken] = useState(link.token);
  const { data, error } = useLoad(statusOrNone, '', 5000);
  const status = data ?? undefined;
  const own = useSaved(car.view);
  const isMember = Boolean(own.data && own.data.issuer === status?.issuer);
  const drive = useRoad(status, isMember ? own.data?.vehicle : undefined);

  const tabs: Tab[] = [
    {
      id: 'car',
      label: 'Car',
      icon: 'car',
      view: () => <CarTab own={own} status={data} code={link.code} token={token} />,
    },
    {
      id: 'road',
      label: 'Road',
      icon: 'signal',
      view: () => <RoadTab drive={drive} token={token} />,
    },
    {
      id: 'issuer',
      label: 'Issuer',
      icon: 'key',
      view: () => <IssuerTab status={status} token={token} onToken={setToken} />,
    },
    { id: 'limits', label: 'Limits', icon: 'info', view: () => <Limits /> },
  ];
  const badge = own.data?.stopped ? (
    <Badge tone="bad">Revoked</Badge>
  ) : (
    own.data && <Badge tone="good">Joined</Badge>
  );
  return (
    <PhoneShell name="Attestation" status={badge} tabs={tabs}>
      <Notice tone="warn">{error}</Notice>
    </PhoneShell>
  );
}
