import { z } from 'zod';

export const CashSettings = z.strictObject({
  enabled: z.boolean().default(false),
});
