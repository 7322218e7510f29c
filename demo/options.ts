// Options that the modules' demos share.
import { Option } from 'commander';
import { wholeNumber } from '../host/options.ts';

/** Each run has new keys. On a new port, a page holds no pin from the run before. */
export function portOption(): Option {
  return new Option('--port <n>', 'where to listen; 0 takes any free port')
    .argParser(wholeNumber(0, 65_535))
    .default(0);
}
