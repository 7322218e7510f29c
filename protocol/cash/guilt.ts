// A proof that an account paid one coin twice. Checking it needs no network.
import { z } from 'zod';
import { fromHex, Hash, hex, toHex } from '../bytes.ts';
import { Refusal } from '../errors.ts';
import { KeyChain } from '../key-directory.ts';
import { unarmor } from './armor.ts';
import type { CashCore } from './core.ts';
import { keyBytes, keyringOf } from './keys.ts';
import { PaymentText, Registration } from './messages.ts';

export const GuiltProof = z.object({
  version: z.literal(1),
  kind: z.literal('blindtab proof of guilt'),
  registration: Registration,
  payments: z.tuple([PaymentText, PaymentText]),
  coin: Hash,
  u: hex(32),
  keys: KeyChain,
});
export type GuiltProof = z.infer<typeof GuiltProof>;

/** Who is guilty, and at which bank. It shows "at least once", and no amount. */
export function verifyGuilt(core: CashCore, proof: GuiltProof): { bank: string; account: string } {
  const registration = fromHex(proof.registration);
  const { bank, account } = core.checkRegistration(registration);
  const keys = keyringOf(core, proof.keys);
  if (keys.bank !== toHex(bank)) {
    throw new Refusal('bad_proof', "the proof of guilt fails: the keys are another bank's");
  }
  core.verifyGuilt(
    registration,
    unarmor('payment', proof.payments[0]),
    unarmor('payment', proof.payments[1]),
    keyBytes([...keys.coins.values()]),
    fromHex(proof.coin),
    fromHex(proof.u),
  );
  return { bank: keys.bank, account: toHex(account) };
}
