// `cash init`, `rotate`, `keys` and `revoke`.
import { printJson } from '../../../../host/process.ts';
import { printTable } from '../../../../host/terminal.ts';
import type { Keyring } from '../../../../protocol/cash/keys.ts';
import { asRefusal, Refusal } from '../../../../protocol/errors.ts';
import { dateOf } from '../../../../protocol/time.ts';
import { type Shared, show } from '../../../cli/options.ts';
import type { Config } from '../../../config.ts';
import {
  ensureRootKey,
  type RootKeyOptions,
  rootKeyPath,
  signWithRoot,
} from '../../cli/root-key.ts';
import { switchOn, withModule } from '../../cli/switch.ts';
import { bankOf } from '../bank.ts';
import { foundBank, revokeKeys, rotateKeys } from '../keys.ts';
import type { Schedule } from '../schedule.ts';

type Options = Shared & RootKeyOptions;

function showPeriods(json: boolean | undefined, keys: Keyring, more: string[] = []): void {
  const { bank, name, currency } = keys;
  const until = dateOf(Math.max(...[...keys.coins.values()].map((key) => key.withdrawEnd)) - 1);
  const lines = [`Bank id: ${bank}`, `Coins can be withdrawn until ${until}; rotate before then.`];
  show(json, { bank, name, currency, until }, [...lines, ...more]);
}

export async function init(
  options: Options & Schedule & Pick<Keyring, 'name' | 'currency'> & Pick<Config['cash'], 'serial'>,
): Promise<void> {
  const keys = await switchOn(options.dir, 'cash', { serial: options.serial }, async (context) => {
    // A bank that was switched off keeps its keys, and with them its coins.
    try {
      return await bankOf(context).keys();
    } catch (error) {
      if (asRefusal(error)?.code !== 'not_ready') throw error;
      await ensureRootKey('cash', options);
      return signWithRoot(context, 'cash', options, (root) =>
        foundBank(context, root, options, options),
      );
    }
  });
  const path = rootKeyPath('cash', options);
  showPeriods(options.json, keys, [`Keep ${path} off the server: only rotate and revoke need it.`]);
}

export function rotate(options: Options & Schedule): Promise<void> {
  return withModule(options.dir, 'cash', async (context) => {
    showPeriods(
      options.json,
      await signWithRoot(context, 'cash', options, (root) => rotateKeys(context, root, options)),
    );
  });
}

export function list({ dir, json }: Shared): Promise<void> {
  return withModule(dir, 'cash', async (context) => {
    const { bank, receipts, coins } = await bankOf(context).keys();
    const keys = [...coins.values()]
      .filter(({ reclaimEnd }) => bankOf(context).today() < reclaimEnd)
      .map((key) => ({
        kid: key.kid,
        cents: key.value,
        withdraw: dateOf(key.withdrawEnd - 1),
        pay: dateOf(key.payEnd - 1),
        deposit: dateOf(key.depositEnd - 1),
        reclaim: dateOf(key.reclaimEnd - 1),
        state: key.revoked ? 'revoked' : 'live',
      }));
    if (json) return printJson({ bank, receipts: receipts.kid, keys });
    console.log(`Bank id: ${bank}\nReceipt key: ${receipts.kid}\nThe last day for each step:`);
    printTable(keys);
  });
}

export function revoke(named: string[], options: Options & { all?: boolean }): Promise<void> {
  return withModule(options.dir, 'cash', async (context) => {
    const { receipts, coins } = await bankOf(context).keys();
    const today = bankOf(context).today();
    const live = [...coins.values()].filter((key) => !key.revoked && today < key.depositEnd);
    const revoked = options.all ? [receipts, ...live].map(({ kid }) => kid) : named;
    if (revoked.length > 1024) throw new Refusal('too_large', 'revoke at most 1,024 keys at once');
    await signWithRoot(context, 'cash', options, (root) => revokeKeys(context, root, revoked));
    show(options.json, { revoked }, [
      `Keys revoked: ${revoked.length}. Those in use are replaced.`,
    ]);
  });
}
