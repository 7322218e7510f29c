// The first tab: tokens left, buying more, and the refund.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { KeyView } from '../../../apps/toll/wallet.ts';
import { monthOf, secondsOf } from '../../../protocol/toll/terms.ts';
import { Badge, Button, Notice, Segments } from '../shared/controls.tsx';
import { count } from '../shared/figures.ts';
import { useAction } from '../shared/hooks.ts';
import { Empty, Panel } from '../shared/layout.tsx';
import { money, monthWords } from '../shared/toll/words.ts';
import type { Screen } from './App.tsx';
import { SpotWarning } from './Register.tsx';

const PACKS = ['1', '6', '24'] as const;

export function Tokens(screen: Screen): VNode {
  const { car, view } = screen;
  const month = monthOf(secondsOf(car.now()));
  const isOver = ({ terms, revoked }: KeyView): boolean => terms.month < month || revoked;
  const past = view.keys.filter(isOver).reverse();
  const onSale = view.keys.filter((key) => !isOver(key));
  return (
    <>
      <SpotWarning view={view} />
      {past.slice(0, screen.info.zones.length).map((key) => (
        <Past key={key.kid} {...screen} tokens={key} />
      ))}
      {onSale.map((key) => (
        <OnSale key={key.kid} {...screen} tokens={key} isCurrent={key.terms.month === month} />
      ))}
      {onSale.length === 0 && (
        <Empty icon="key" title="Nothing is on sale">
          The operator has listed no keys for this month.
        </Empty>
      )}
      {past.slice(screen.info.zones.length).map((key) => (
        <Past key={key.kid} {...screen} tokens={key} />
      ))}
    </>
  );
}

function titleOf({ info }: Screen, { terms }: KeyView): string {
  return monthWords(terms.month) + (info.zones.length > 1 ? `, ${terms.priceClass}` : '');
}

function OnSale(props: Screen & { tokens: KeyView; isCurrent: boolean }): VNode {
  const { info, act, statement, tokens, isCurrent } = props;
  const { scheme, month, priceClass, price, pack } = tokens.terms;
  const [packs, setPacks] = useState<string>(PACKS[0]);
  const [progress, setProgress] = useState(0);
  const action = useAction();
  const isTimed = scheme === 'timed';
  const cash = (micros: number): string => money(micros, info.currency);
  const buy = (): void => {
    setProgress(0);
    const order = { month, priceClass, packs: isTimed ? undefined : Number(packs) };
    action.run(() => act((wallet) => wallet.buy({ ...order, onPack: setProgress })));
  };
  const offer = isTimed
    ? `Get tokens for the ${isCurrent ? 'rest of the ' : ''}month`
    : `Buy ${count(Number(packs) * pack)} for ${cash(Number(packs) * pack * price)}`;

  return (
    <Panel
      title={titleOf(props, tokens)}
      actions={
        <span class="muted">{`${cash(price)} for ${isTimed ? '5 minutes' : 'a minute'}`}</span>
      }
    >
      <div class="body stack">
        {(isCurrent || tokens.held > 0) && (
          <div class="pair">
            <p>
              <span class="figure">{count(tokens.left)}</span>
              <small>tokens left</small>
            </p>
            <p>
              <span class="figure">{cash(tokens.used * price)}</span>
              <small>for {count(tokens.used)} used</small>
            </p>
          </div>
        )}
        {(!isTimed || tokens.canBuy) && (
          <>
            {!isTimed && (
              <Segments
                label="Tokens to buy"
                value={packs}
                options={PACKS.map((some) => [some, count(Number(some) * pack)] as const)}
                onChange={setPacks}
              />
            )}
            <Button kind={isCurrent ? 'primary' : ''} disabled={action.busy} onClick={buy}>
              {action.busy ? `Getting tokens: ${count(progress)}` : offer}
            </Button>
          </>
        )}
        <Notice tone="bad">{action.error}</Notice>
        {isCurrent && (
          <small>
            {isTimed &&
              'There is a token for every five minutes, so that none says when you drive. '}
            Unused tokens are refunded when the month has closed.
            {statement?.billing === 'prepaid' && ` Your balance is ${cash(statement.balance)}.`}
          </small>
        )}
      </div>
    </Panel>
  );
}

function Past(props: Screen & { tokens: KeyView }): VNode {
  const { info, act, statement, tokens } = props;
  const { held, used, refund, terms } = tokens;
  const action = useAction();
  const cash = (micros: number): string => money(micros, info.currency);
  const sold = statement?.holdings.find(({ kid }) => kid === tokens.kid);
  const hasLapsed = !refund && sold?.state === 'settled' && sold.refunded === null;
  const claim = (): void =>
    action.run(async () => {
      const claimed = await act((wallet) => wallet.refund());
      if (claimed.length === 0)
        throw new Error('the operator is not taking refunds for this month now');
    });

  return (
    <Panel
      title={titleOf(props, tokens)}
      actions={
        <Badge tone={refund ? 'good' : hasLapsed ? 'plain' : 'warn'}>
          {refund ? 'Refunded' : hasLapsed ? 'Lapsed' : tokens.revoked ? 'Key revoked' : 'Ended'}
        </Badge>
      }
    >
      <div class="body stack">
        {refund ? (
          <p>
            <strong>{cash(refund.amount)}</strong> came back for {count(refund.refunded)} tokens.
            {` You paid ${cash((refund.issued - refund.refunded) * terms.price)} for ${count(refund.issued - refund.refunded)}.`}
          </p>
        ) : (
          <p>
            {count(held - used)} unused tokens {hasLapsed ? 'were' : 'are'} worth{' '}
            <strong>{cash((held - used) * terms.price)}</strong>.
          </p>
        )}
        <Notice tone="bad">
          {refund && refund.fined > 0
            ? `${count(refund.fined)} of the tokens had been used, for a fine of ${cash(refund.fine)}.`
            : action.error}
        </Notice>
        {!refund && !hasLapsed && (
          <Button kind="primary" disabled={action.busy} onClick={claim}>
            {action.busy ? 'Handing back…' : 'Claim the refund'}
          </Button>
        )}
      </div>
    </Panel>
  );
}
