// The demo build pins nothing. It follows whichever demo is running on this machine.
import browser from 'webextension-polyfill';
import { ANONYMOUS } from '../../../client/background/request.ts';
import { DemoNetwork } from '../../../protocol/network.ts';
import { parseJson } from '../../../protocol/parse.ts';
import { ROUTES } from '../../../protocol/routes.ts';
import { DEMO_KEY, type DemoLink, type Device, openDevice } from '../platform/device.ts';
import { learnPast } from './history.ts';

const TIMEOUT_MS = 10_000;

/** Reads the demo's pins and clock, and returns the device as it then is. */
export async function followDemo({ build, demo }: Device): Promise<Device> {
  const known = demo?.network ?? null;
  const network = await readDemo(build.server);
  const isNew = network !== null && JSON.stringify(network.pins) !== JSON.stringify(known?.pins);
  const link: DemoLink = { network: network ?? known, reachable: network !== null };
  await browser.storage.local.set({ [DEMO_KEY]: link });
  // What was learned until now is dated by another clock.
  if (isNew) await learnPast();
  return openDevice();
}

async function readDemo(server: string): Promise<DemoNetwork | null> {
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch(server + ROUTES.demo, { ...ANONYMOUS, signal });
    const network = parseJson(DemoNetwork, await response.text(), 'the demo');
    // Whatever answers on this port cannot send the extension to another address.
    return { ...network, pins: { ...network.pins, server } };
  } catch {
    return null;
  }
}
