// An operator with a bank beside it, for the demo, the simulation and tests.
import * as core from '#core/ride.js';
import type { ConfigInput } from '../../server/config.ts';
import type { Context } from '../../server/context.ts';
import { ensureRootKey } from '../../server/modules/cli/root-key.ts';
import { publishTerms, type TermsChange } from '../../server/modules/ride/terms.ts';
import { creditAccount, setUpBank } from '../cash/bank.ts';
import type { Town } from './people.ts';

/** Anyone may enrol. */
export function townConfig(ride: ConfigInput['ride'] = {}): Partial<ConfigInput> {
  return {
    ads: { enabled: false },
    cash: { enabled: true },
    ride: { enabled: true, driverEnrolment: 'open', ...ride },
  };
}

export function demoCity(): core.City {
  return core.generateCity(1);
}

export async function setUpTown(context: Context, terms: TermsChange): Promise<void> {
  await setUpBank(context);
  await publishTerms(context, await ensureRootKey('ride', context), terms);
}

export function townAt(url: string, context: Context, city: core.City): Town {
  return {
    url,
    core,
    fetch,
    city,
    now: context.now,
    credit: (account, cents) => creditAccount(context, account, cents),
  };
}
