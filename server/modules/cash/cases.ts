// The evidence against a double spender, in a form that anyone can check.
import { armor } from '../../../protocol/cash/armor.ts';
import type { GuiltProof } from '../../../protocol/cash/guilt.ts';
import { Refusal } from '../../../protocol/errors.ts';
import { findAccount } from '../../store/cash/accounts.ts';
import { findCase } from '../../store/cash/cases.ts';
import type { Store } from '../../store/open.ts';
import { readChain } from '../key-directory.ts';

export async function guiltProof(store: Store, account: string): Promise<GuiltProof> {
  const [found, holder] = [await findCase(store, account), await findAccount(store, 'id', account)];
  if (!found || !holder) throw new Refusal('not_found', `there is no case against ${account}`);
  return {
    version: 1,
    kind: 'blindtab proof of guilt',
    registration: holder.registration,
    payments: [armor('payment', found.first), armor('payment', found.second)],
    coin: found.coin,
    u: found.u,
    keys: await readChain(store, 'cash'),
  };
}
