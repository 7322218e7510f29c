// `toll init`, and the commands for keys.

import { type Command, Option } from 'commander';
import { parsedBy } from '../../../../host/options.ts';
import { printJson } from '../../../../host/process.ts';
import { printTable } from '../../../../host/terminal.ts';
import { Currency, decimalOf } from '../../../../protocol/money.ts';
import { parse } from '../../../../protocol/parse.ts';
import { Billing } from '../../../../protocol/toll/driver.ts';
import type { TollDirectory } from '../../../../protocol/toll/keys.ts';
import { monthName, Scheme, Suite } from '../../../../protocol/toll/terms.ts';
import { type Shared, show, subcommand, wholeNumber } from '../../../cli/options.ts';
import { configPath } from '../../../config.ts';
import {
  ensureRootKey,
  type RootKeyOptions,
  rootKeyOption,
  rootKeyPath,
  signWithRoot,
} from '../../cli/root-key.ts';
import { switchOn } from '../../cli/switch.ts';
import { revokeKey, rotateKeys } from '../keys.ts';
import { TollSettings } from '../settings.ts';
import { openToll, type Toll } from '../toll.ts';
import { amount, withToll } from './options.ts';

type KeyOptions = Shared & RootKeyOptions & { months: number };

interface InitOptions extends KeyOptions {
  scheme: Scheme;
  suite: Suite;
  price: number;
  currency: string;
  billing?: Billing;
  open?: true;
}

const SPOT_WARNING =
  'In the spot scheme you can link every heard token to its driver, who is told so.';

function monthsOption(): Option {
  return new Option('--months <n>', 'how many months get keys, from this one')
    .argParser(wholeNumber(0, 36))
    .default(3);
}

function summaryOf({ rootKey, keys }: TollDirectory): {
  rootKey: string;
  keysThrough: string | null;
} {
  const months = [...keys.values()].map(({ terms }) => terms.month);
  return { rootKey, keysThrough: months.length > 0 ? monthName(Math.max(...months)) : null };
}

export function addSetupCommands(toll: Command): void {
  const defaults = TollSettings.parse({});
  subcommand(toll, 'init', 'switch tolls on, and make the first keys')
    .addOption(new Option('--scheme <name>').choices(Scheme.options).default(defaults.scheme))
    .addOption(new Option('--suite <name>').choices(Suite.options).default(defaults.suite))
    .option('--price <amount>', 'of one token', amount, defaults.classes[0]?.price)
    .option('--currency <code>', 'of prices and fines', parsedBy(Currency), defaults.currency)
    .addOption(new Option('--billing <kind>', 'of new accounts').choices(Billing.options))
    .option('--open', 'let drivers register without a code')
    .addOption(monthsOption())
    .addOption(rootKeyOption('toll'))
    .action(async (options: InitOptions) => {
      const { dir, scheme, suite, price, currency, billing } = options;
      const registration = options.open ? 'open' : 'invitation';
      const classes = [{ name: 'standard', price }];
      const given = { scheme, suite, currency, billing, registration, classes };
      const settings = parse(TollSettings, given, 'the settings', 'bad_config');
      const summary = await switchOn(dir, 'toll', settings, async (context) => {
        await ensureRootKey('toll', options);
        return rotate(openToll(context), options);
      });
      show(options.json, summary, [
        `Tolls are on, with the settings in ${configPath(dir)}.`,
        summary.keysThrough
          ? `There are keys through ${summary.keysThrough}; \`blindtab toll rotate\` adds more.`
          : 'There are no keys yet; `blindtab toll rotate` makes them.',
        `Move ${rootKeyPath('toll', options)} off the server. Its public key is ${summary.rootKey}.`,
        ...(scheme === 'spot' ? [SPOT_WARNING] : []),
      ]);
    });

  subcommand(toll, 'rotate', 'make the keys that the months ahead lack')
    .addOption(monthsOption())
    .addOption(rootKeyOption('toll'))
    .action((options: KeyOptions) =>
      withToll(options.dir, async (toll) => {
        const summary = await rotate(toll, options);
        show(options.json, summary, [
          `There are keys through ${summary.keysThrough ?? 'no month'}.`,
        ]);
      }),
    );

  subcommand(toll, 'revoke <kid>', 'replace a key that was stolen')
    .addOption(rootKeyOption('toll'))
    .action((kid: string, options: KeyOptions) =>
      withToll(options.dir, async (toll) => {
        await signWithRoot(toll.context, 'toll', options, (root) => revokeKey(toll, root, kid));
        show(options.json, { revoked: kid }, [
          'Revoked. Its tokens can be refunded, and drivers must buy new ones.',
        ]);
      }),
    );

  subcommand(toll, 'keys', 'list the key directory').action(({ dir, json }: Shared) =>
    withToll(dir, async (toll) => {
      const keys = [...(await toll.directory()).keys.values()];
      if (json) return printJson(keys);
      printTable(
        keys.map(({ kid, terms, revoked }) => ({
          month: monthName(terms.month),
          class: terms.priceClass,
          price: decimalOf(terms.price),
          kind: `${terms.scheme} ${terms.suite}${revoked ? ', revoked' : ''}`,
          kid,
        })),
      );
    }),
  );
}

async function rotate(toll: Toll, options: KeyOptions): Promise<ReturnType<typeof summaryOf>> {
  return summaryOf(
    await signWithRoot(toll.context, 'toll', options, (root) =>
      rotateKeys(toll, root, options.months),
    ),
  );
}
