// What operators' scripts rely on. After a deliberate addition, run this file with `--update`.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { distPath } from '../../host/dist.ts';
import { ERROR_STATUS } from '../../protocol/errors.ts';
import { describeApi } from '../../server/api/openapi.ts';
import { blindtabProgram } from '../../server/cli/program.ts';
import { trusteeProgram } from '../../trustee/cli/program.ts';

const lines = (items) => `${items.join('\n')}\n`;

function helpOf(command) {
  const own = command.configureHelp({ helpWidth: 100 }).helpInformation();
  return [own, ...command.commands.flatMap(helpOf)];
}

test('the help of every command is as released', async () => {
  const pirServer = execFileSync(process.execPath, [distPath('pir-server/main.js'), '--help']);
  const pages = [...helpOf(await blindtabProgram()), ...helpOf(trusteeProgram()), pirServer];
  await expect(lines(pages)).toMatchFileSnapshot('surface/help.txt');
});

test('the console’s API is as released', async () => {
  const { paths, ...rest } = describeApi('Blindtab');
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
  );
  // One line for each operation, so that a diff names it.
  const text = lines([rest, ...operations].map((part) => JSON.stringify(part)));
  await expect(text).toMatchFileSnapshot('surface/openapi.jsonl');
});

test('the error codes and their statuses are as released', async () => {
  const codes = Object.entries(ERROR_STATUS).map(([code, status]) => `${code} ${status}`);
  await expect(lines(codes.sort())).toMatchFileSnapshot('surface/errors.txt');
});
