// Buying packs. A pack is noted as pending before it is asked for, so a lost reply loses no money.

import { fromBase64, toBase64 } from '../../protocol/bytes.ts';
import { asRefusal, Refusal } from '../../protocol/errors.ts';
import { ISSUE } from '../../protocol/toll/driver.ts';
import { ATTEST, CHALLENGE, tollService } from '../../protocol/toll/extras.ts';
import { coreKey, liveKey, type TollKey } from '../../protocol/toll/keys.ts';
import { monthName, monthOf, monthStart, secondsOf } from '../../protocol/toll/terms.ts';
import { holdingIn, type Purse } from './purse.ts';
import { type Holding, type Pack, packName } from './wallet-state.ts';

export interface Order {
  /** By default, the operator's first. */
  priceClass?: string | undefined;
  /** By default, this one. */
  month?: number | undefined;
  /** By default one, or in `timed` all that the month has left. */
  packs?: number | undefined;
  onPack?(bought: number): void;
}

/** After these the operator has certainly not charged. */
const UNSOLD = [
  'low_balance',
  'forbidden',
  'too_early',
  'month_closed',
  'attestation_required',
  'vehicle_revoked',
];

/** The first indices of the packs that the wallet lacks, in the order in which it buys them. */
export function* missingPacks(
  { core }: Purse,
  { terms }: TollKey,
  { packs, used }: Holding,
  since: number,
): Generator<number> {
  const { scheme, month, pack } = terms;
  if (scheme === 'timed') {
    const slot = (time: number): number => time / core.slotSeconds(scheme);
    const start = pack * Math.floor(slot(Math.max(since, monthStart(month))) / pack);
    for (let first = start; first < slot(monthStart(month + 1)); first += pack) {
      if (!packs.includes(first)) yield first;
    }
    return;
  }
  const afterUsed = pack * Math.ceil((used.at(-1)?.[1] ?? 0) / pack);
  for (let first = Math.max(afterUsed, (packs.at(-1) ?? -pack) + pack); ; first += pack)
    yield first;
}

/** The same pack always makes the same request, which the operator answers again for nothing. */
export async function fetchPack(purse: Purse, key: TollKey, first: number): Promise<void> {
  const { core, state, shelf } = purse;
  const change = (alter: (holding: Holding) => void): Promise<void> =>
    state.update((wallet) => alter(holdingIn(core, wallet, key)));
  const range = [
    coreKey(key.terms),
    purse.holder(await state.read()),
    first,
    key.terms.pack,
  ] as const;
  const request = toBase64(core.requestTokens(...range));

  await change((holding) => Object.assign(holding, { pending: first }));
  try {
    const { reply } = await purse.call(ISSUE, { kid: key.kid, id: first, request });
    const pack: Pack = {
      version: 1,
      proofs: core.finishTokens(...range, fromBase64(reply)).map(toBase64),
    };
    await shelf.put(packName(key.kid, first), JSON.stringify(pack));
  } catch (error) {
    if (UNSOLD.includes(asRefusal(error)?.code ?? '')) {
      await change((holding) => Object.assign(holding, { pending: null }));
    }
    throw error;
  }
  await change((holding) => {
    holding.packs = [...new Set([...holding.packs, first])].sort((one, other) => one - other);
    holding.pending = null;
  });
}

/** Returns how many tokens it got. A pending pack comes first, and counts as one of the order. */
export async function buy(purse: Purse, order: Order): Promise<number> {
  const time = secondsOf(purse.now());
  const directory = await purse.directory.refresh();
  const wallet = await purse.state.read();
  const { priceClass = wallet.info?.zones[0]?.name ?? '', month = monthOf(time) } = order;
  const key = liveKey(directory, month, priceClass);
  if (!key) {
    throw new Refusal('not_found', `no key is listed for ${priceClass} in ${monthName(month)}`);
  }
  const { packs = key.terms.scheme === 'timed' ? Number.POSITIVE_INFINITY : 1 } = order;
  let bought = 0;
  for (let count = 0; count < packs; count++) {
    const holding = holdingIn(purse.core, await purse.state.read(), key);
    const first = holding.pending ?? missingPacks(purse, key, holding, time).next().value;
    if (first === undefined) break;
    await fetchPack(purse, key, first).catch(async (error) => {
      if (asRefusal(error)?.code !== 'attestation_required' || !purse.attester) throw error;
      const attestation = await purse.attester(
        await purse.call(CHALLENGE, {}),
        tollService(directory.rootKey),
        'month',
      );
      await purse.call(ATTEST, { attestation: toBase64(attestation) });
      await fetchPack(purse, key, first);
    });
    bought += key.terms.pack;
    order.onPack?.(bought);
  }
  return bought;
}
