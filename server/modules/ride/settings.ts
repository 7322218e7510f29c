import { z } from 'zod';

export const RideSettings = z.strictObject({
  enabled: z.boolean().default(false),
});
