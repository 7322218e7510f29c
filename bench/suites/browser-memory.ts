// The memory that the built extension takes in Chromium, from its first sync to a ballot's receipt,
// with every ad in one edition, PIR and the `full` layout. It reads /proc, so it needs Linux.
import { readdirSync, readFileSync } from 'node:fs';
import { type LocalNetwork, startNetwork } from '../../demo/network.ts';
import { DEMO_PORT } from '../../protocol/network.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { builtExtension, type Install, installExtension } from '../../tests/e2e/support/install.ts';
import { forwardTo } from '../../tests/e2e/support/proxy.ts';
import { publishHouseAds } from '../house-ads.ts';

interface Memory {
  pid: string;
  command: string;
  residentMb: number;
  /** The kernel's own high-water mark, so no peak falls between two samples. */
  peakMb: number;
}

export async function run({ ads = 65_536 }: { ads?: number }): Promise<Record<string, unknown>> {
  const network = await startNetwork({
    config: { delivery: { editionAds: Math.max(ads, 64) }, jobs: { intervalMs: DAY_MS } },
  });
  let install: Install | undefined;
  try {
    await publishHouseAds(network, ads);
    install = await installExtension('chromium', builtExtension('chromium'));
    return { ads, ...(await measure(install, network)) };
  } finally {
    await install?.browser.stop();
    await network.stop();
  }
}

async function measure(install: Install, network: LocalNetwork): Promise<Record<string, number>> {
  install.browser.proxy.sites.set(`http://127.0.0.1:${DEMO_PORT}`, forwardTo(network.url));
  const welcome = await install.options('welcome');
  await install.idle();
  const idle = descendants(`${process.pid}`).filter(({ command }) => /chrom/i.test(command));

  await welcome.click('#yes');
  await welcome.gone('#yes');
  await demand(install, 'fetchNow');
  const fetched = idle.map(({ pid }) => memoryOf(pid));
  await demand(install, 'sendNow');
  const growth = idle.map(({ pid, command, residentMb }, at) => {
    const peakMb = memoryOf(pid)?.peakMb ?? residentMb;
    const fetchMb = (fetched[at]?.peakMb ?? residentMb) - residentMb;
    return { command, residentMb, peakMb, fetchMb, grownMb: peakMb - residentMb };
  });

  // Chromium's own extensions have such processes too, and they do no work.
  const [worker] = growth
    .filter(({ command }) => command.includes('--extension-process'))
    .sort((a, b) => b.grownMb - a.grownMb);
  const ballot = install.requests().find(({ url }) => url.pathname === ROUTES.ballots);
  if (!worker || !ballot) throw new Error("the extension's process or its ballot was not seen");
  return {
    ballot_mb: ballot.body.length / 1e6,
    idle_mb: worker.residentMb,
    peak_mb: worker.peakMb,
    peak_over_idle_mb: worker.grownMb,
    before_ballot_over_idle_mb: worker.fetchMb,
    other_processes_over_idle_mb:
      growth.reduce((sum, { grownMb }) => sum + grownMb, 0) - worker.grownMb,
  };
}

async function demand(install: Install, command: 'fetchNow' | 'sendNow'): Promise<void> {
  console.error(`The extension runs ${command}`);
  const outcome = await install.ask(command);
  if (outcome?.state === 'done' || outcome?.state === 'already') return;
  throw new Error(`${command} gave ${JSON.stringify(outcome)}`);
}

function descendants(root: string): Memory[] {
  const parents = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => ({ pid, parent: readProc(pid, 'status').match(/^PPid:\s+(\d+)/m)?.[1] }));
  const below = (pid: string): string[] =>
    parents.filter(({ parent }) => parent === pid).flatMap(({ pid }) => [pid, ...below(pid)]);
  return below(root).flatMap((pid) => memoryOf(pid) ?? []);
}

/** Null once the process has ended. */
function memoryOf(pid: string): Memory | null {
  const status = readProc(pid, 'status');
  const [residentMb, peakMb] = ['VmRSS', 'VmHWM'].map(
    (field) => (Number(status.match(`${field}:\\s+(\\d+)`)?.[1]) * 1024) / 1e6,
  );
  if (!residentMb || !peakMb) return null;
  return { pid, command: readProc(pid, 'cmdline'), residentMb, peakMb };
}

function readProc(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}
