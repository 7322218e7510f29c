// `cash verify-guilt`.
import * as core from '#core/cash.js';
import { GuiltProof, verifyGuilt } from '../../../../protocol/cash/guilt.ts';
import { Refusal } from '../../../../protocol/errors.ts';
import { MAX_CHAIN_BYTES } from '../../../../protocol/key-directory.ts';
import { parseJson } from '../../../../protocol/parse.ts';
import { show } from '../../../cli/options.ts';
import { readText } from './apps.ts';

export async function checkProof(
  file: string,
  options: { bank?: string; json?: boolean },
): Promise<void> {
  const text = await readText(file, 2 * MAX_CHAIN_BYTES);
  const { bank, account } = verifyGuilt(core, parseJson(GuiltProof, text, file, 'bad_proof'));
  if (options.bank && options.bank !== bank) {
    throw new Refusal('wrong_bank', `the proof is about another bank: ${bank}`);
  }
  show(options.json, { bank, account }, [
    'The proof holds: this account paid one coin twice.',
    `Account: ${account}`,
    `Bank id: ${bank}`,
  ]);
}
