// `ride init` and `ride rotate`.

import { existsSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { Refusal } from '../../../../protocol/errors.ts';
import { parse } from '../../../../protocol/parse.ts';
import { plural } from '../../../../protocol/plural.ts';
import { MAX_FARE, Mode, Terms } from '../../../../protocol/ride/terms.ts';
import { type Shared, show, subcommand, wholeNumber } from '../../../cli/options.ts';
import { configPath, readConfig } from '../../../config.ts';
import { ensureRootKey, rootKeyOption, rootKeyPath, signWithRoot } from '../../cli/root-key.ts';
import { switchOn, withModule } from '../../cli/switch.ts';
import { readCityFile } from '../city-file.ts';
import { checkCity, publishTerms, type TermsChange, type TermsInForce } from '../terms.ts';

interface Options extends Shared {
  rootKey?: string;
  city?: string;
  mode?: Mode;
  base?: number;
  perKm?: number;
  bookingFee?: number;
  bank?: string;
  newKeys?: boolean;
}

function withTermsOptions(command: Command): Command {
  return command
    .addOption(new Option('--mode <mode>', 'how to match; at first, table').choices(Mode.options))
    .option('--base <cents>', 'of every fare; at first, 300', wholeNumber(0, MAX_FARE))
    .option('--per-km <cents>', 'by road; at first, 180', wholeNumber(0, MAX_FARE))
    .option('--booking-fee <cents>', 'the part paid ahead; at first, 200', wholeNumber(1, MAX_FARE))
    .addOption(rootKeyOption('ride'));
}

export function addTermsCommands(ride: Command): void {
  withTermsOptions(subcommand(ride, 'init', 'switch rides on, and sign the first terms'))
    .requiredOption('--city <file>', 'from `blindtab ride city`')
    .option('--bank <url>', "the cash bank's origin, if it is not this server")
    .action(async (options: Options) => {
      const { dir, bank } = options;
      const change = await changeOf(options);
      parse(Terms.shape.bank, bank ?? null, '--bank');
      if (change.city) checkCity(change.city, options.mode ?? 'table');
      if (!bank && !(existsSync(configPath(dir)) && (await readConfig(dir)).cash.enabled)) {
        const ways = `run \`blindtab cash init --dir ${dir}\` first, or give --bank`;
        throw new Refusal('bad_config', `rides are paid in cash, so they need a bank: ${ways}`);
      }
      const inForce = await switchOn(dir, 'ride', {}, async (context) => {
        await ensureRootKey('ride', options);
        return signWithRoot(context, 'ride', options, (root) =>
          publishTerms(context, root, change),
        );
      });
      showTerms(options, inForce, [
        `Move ${rootKeyPath('ride', options)} off this machine: only \`blindtab ride rotate\` needs it.`,
        `Start with \`blindtab ride serve --dir ${dir}\`. The pages are /rider/ and /driver/.`,
      ]);
    });

  withTermsOptions(subcommand(ride, 'rotate', 'sign new terms; requests in hand are dropped'))
    .option('--city <file>', 'a new map')
    .option('--new-keys', "replace the issuing keys, and void today's passes")
    .action(async (options: Options) => {
      const change = await changeOf(options);
      const inForce = await withModule(options.dir, 'ride', (context) =>
        signWithRoot(context, 'ride', options, (root) => publishTerms(context, root, change)),
      );
      showTerms(options, inForce, []);
    });
}

async function changeOf(options: Options): Promise<TermsChange> {
  const { city, mode, base, perKm, bookingFee, bank, newKeys } = options;
  const given = Object.entries({ base, perKm, bookingFee }).filter(
    ([, cents]) => cents !== undefined,
  );
  const tariff = Object.fromEntries(given);
  return {
    city: city === undefined ? undefined : await readCityFile(city),
    mode,
    tariff,
    bank,
    newKeys,
  };
}

function showTerms(
  { json }: Options,
  { rootKey, terms, city }: TermsInForce,
  advice: string[],
): void {
  const { cells, zones, cellMetres } = city.info();
  const { base, perKm, bookingFee } = terms.tariff;
  show(json, { rootKey, terms }, [
    `Root key  ${rootKey}`,
    `Matching  ${terms.mode} mode, ${cells} cells of ${cellMetres} m, ${plural(zones, 'zone')}`,
    `Fare      ${base} + ${perKm} a km, of which ${bookingFee} on booking (cents)`,
    `Bank      ${terms.bank ?? 'this server'}`,
    ...advice,
  ]);
}
