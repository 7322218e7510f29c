// `network.json` in an extension's package: all that differs between two operators' builds.
import { z } from 'zod';
import { Pins } from './network.ts';

/** `contextual` picks by country, language and time alone, and cannot ask for history. */
export const TargetingMode = z.enum(['learned', 'contextual']);
export type TargetingMode = z.infer<typeof TargetingMode>;

export const ExtensionBuild = z.object({
  version: z.literal(1),
  name: Pins.shape.name,
  /** The one origin that the extension may contact. */
  server: Pins.shape.server,
  targeting: TargetingMode,
  /** Null in the demo build, which asks a demo on this machine for its pins and its clock. */
  pins: Pins.nullable(),
});
export type ExtensionBuild = z.infer<typeof ExtensionBuild>;
