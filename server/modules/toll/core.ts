// The toll core on Node.
import * as addon from '#core/toll.js';
import { type TollCore, tollCore } from '../../../protocol/toll/core.ts';

export const core: TollCore = tollCore(addon);
