import { z } from 'zod';

export const CashSettings = z.strictObject({
  enabled: z.boolean().default(false),
  /** One withdrawal session at a time for each key and account, or for each key. */
  serial: z.enum(['account', 'key']).default('account'),
  /** The origin at which wallets reach this one replica. */
  replicaUrl: z
    .url({ protocol: /^https?$/ })
    .max(300)
    .optional(),
});
