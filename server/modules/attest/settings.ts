import { z } from 'zod';

export const AttestSettings = z.strictObject({
  enabled: z.boolean().default(false),
});
