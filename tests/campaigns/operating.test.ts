// Follows docs/operating.md: runs its commands, with its address and batch size made local and small.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { shareClock } from '../../demo/clock.ts';
import { insist, simulateDevice } from '../../demo/device.ts';
import { distPath, freePort } from '../../demo/processes.ts';
import { CLOCK_FILE_VARIABLE } from '../../host/clock.ts';
import { blindtab } from '../support/cli.ts';
import { apiClient } from '../support/console.ts';
import { tempDir } from '../support/folders.ts';

const PAGE = readFileSync(new URL('../../docs/operating.md', import.meta.url), 'utf8');
const PATIENTLY = { timeout: 150_000, interval: 500 };

function blocks(language) {
  return [...PAGE.matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, 'gs'))].map(
    ([, text]) => text,
  );
}

it('the page leads from an empty folder to a first report', { timeout: 600_000 }, async () => {
  const cwd = tempDir();
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const clock = shareClock(join(cwd, 'clock.json'), Date.parse('2030-01-01T12:00Z'), 0);
  const env = {
    [CLOCK_FILE_VARIABLE]: clock.path,
    BLINDTAB_LISTEN_PORT: `${port}`,
    BLINDTAB_JOBS_INTERVAL_MS: '500',
    BLINDTAB_LOG_LEVEL: 'warn',
  };
  const stands = { 'https://ads.example': url, 1024: '2' };
  const printed = {};
  writeFileSync(join(cwd, 'spring.csv'), blocks('csv')[0]);

  async function leaveRunning(args) {
    const child = spawn(process.execPath, [distPath('server/cli/main.js'), ...args], {
      cwd,
      env: { ...process.env, ...env },
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const exited = once(child, 'exit');
    onTestFinished(() => child.kill() && exited);
    if (args[0] === 'serve') await Promise.race([once(child.stdout, 'data'), exited]);
  }

  /** Devices with the pins of the package that the page built. */
  async function sendBallots() {
    const [release] = readdirSync(join(cwd, 'packages'));
    const { pins } = JSON.parse(
      readFileSync(join(cwd, 'packages', release, 'chrome/network.json'), 'utf8'),
    );
    for (const _person of [1, 2]) {
      const { tab, background } = await simulateDevice({ pins, now: clock.now });
      insist(await background.fetchNow());
      const card = await tab.place();
      expect(JSON.stringify(card)).toContain('Take the long way home');
      await tab.view(card.placement);
      insist(await background.sendNow());
    }
  }

  const operator = () =>
    apiClient(url, {
      authorization: `Bearer ${JSON.parse(readFileSync(join(cwd, 'keys.json'), 'utf8')).admin}`,
    });
  const before = {
    'catalog publish': () =>
      vi.waitFor(
        async () => expect((await operator().call('getNetwork')).epochs).not.toEqual([]),
        PATIENTLY,
      ),
    'epoch close': sendBallots,
    'report --by': () =>
      vi.waitFor(
        async () => expect((await operator().call('getReport')).total).not.toBeNull(),
        PATIENTLY,
      ),
  };

  for (const line of blocks('sh').flatMap((block) => block.trim().split('\n'))) {
    const [program, ...args] = line
      .match(/"[^"]*"|\S+/g)
      .map((word) => stands[word] ?? word.replaceAll('"', ''));
    const command = args.slice(0, 2).join(' ');
    expect(program).toBe('blindtab');
    await before[command]?.();
    if (command === 'serve' || command === 'trustee run') {
      await leaveRunning(command === 'serve' ? args : [...args, '--poll-ms', '300']);
      continue;
    }
    const { status, stdout, stderr } = await blindtab(args, { cwd, env });
    expect(status, `${line}\n${stderr}`).toBe(0);
    printed[command] = stdout;
    if (command === 'trustee init')
      stands[`${args[3].toUpperCase()}_KEY`] = stdout.match(/[0-9a-f]{64}/)[0];
    if (command === 'roster show') stands.FINGERPRINT = stdout.match(/Fingerprint +(.+)/)[1];
  }

  expect(printed['review list']).toContain('Take the long way home');
  expect(printed['report --by']).toMatch(/2 ballots opened.*\n2030-01-01 +-?\d+ ±45 +-?\d+ ±11 /s);
  const password = printed['advertiser add'].trim().split('\n').at(-1);
  const session = await apiClient(url).send('signIn', { email: 'ads@fernspoke.example', password });
  const advertiser = apiClient(url, { cookie: session.headers.get('set-cookie').split(';')[0] });
  const [
    {
      batches: [id],
    },
  ] = (await advertiser.call('getReport', { by: 'day' })).rows;
  writeFileSync(
    join(cwd, 'bundle.json'),
    JSON.stringify(await advertiser.call('exportBundle', { id })),
  );
  const verified = await blindtab(['verify', 'bundle.json'], { cwd, env });
  expect(verified.status, verified.stderr).toBe(0);
});
