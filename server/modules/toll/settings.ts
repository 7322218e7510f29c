import { z } from 'zod';

export const TollSettings = z.strictObject({
  enabled: z.boolean().default(false),
});
