// What one person costs in a network of 65,536 ads, beside one of 4,096: real processes, real
// clients, PIR and the `full` layout. The first day includes the keys, the catalog and the masks.
import { readFileSync } from 'node:fs';
import { type Device, insist, simulateDevice } from '../../demo/device.ts';
import { type LocalNetwork, startNetwork } from '../../demo/network.ts';
import { DAY_MS } from '../../protocol/time.ts';
import { publishHouseAds } from '../house-ads.ts';

const SMALL = 4096;
const PEOPLE = 32;

interface Cost {
  bytes: number;
  serverMs: number;
}

interface Audience {
  network: LocalNetwork;
  people: Device[];
  bytes: number;
}

export async function run({ ads = 65_536 }: { ads?: number }): Promise<Record<string, unknown>> {
  const audiences: Audience[] = [];
  try {
    for (const size of [SMALL, ads]) audiences.push(await gather(size));
    const [smallFirst, largeFirst] = await liveADay(audiences);
    const [small, large] = await liveADay(audiences);
    if (!smallFirst || !largeFirst || !small || !large) throw new Error('a network is missing');
    return {
      ads,
      bytes_vs_4096: large.bytes / small.bytes,
      first_day_bytes_vs_4096: largeFirst.bytes / smallFirst.bytes,
      server_time_vs_4096: large.serverMs / small.serverMs,
      kb_a_day: large.bytes / 1000,
      kb_a_day_at_4096: small.bytes / 1000,
      kb_first_day: largeFirst.bytes / 1000,
      kb_first_day_at_4096: smallFirst.bytes / 1000,
      server_ms_a_day: large.serverMs,
      server_ms_a_day_at_4096: small.serverMs,
    };
  } finally {
    for (const { network } of audiences) await network.stop();
  }
}

async function gather(ads: number): Promise<Audience> {
  // Jobs and trustees cost the same for one person as for a million, so they are kept out.
  const network = await startNetwork({ config: { jobs: { intervalMs: DAY_MS } } });
  await publishHouseAds(network, ads);

  const audience: Audience = { network, people: [], bytes: 0 };
  const counting = async (url: string, init: RequestInit): Promise<Response> => {
    const reply = await fetch(url, init);
    const body = await reply.clone().arrayBuffer();
    audience.bytes += ((init.body as Uint8Array | undefined)?.length ?? 0) + body.byteLength;
    return reply;
  };
  while (audience.people.length < PEOPLE) {
    audience.people.push(await simulateDevice(network, { fetch: counting }));
  }
  return audience;
}

/** The networks take turns, person by person, so that a busy machine slows both alike. */
async function liveADay(audiences: Audience[]): Promise<Cost[]> {
  const before = audiences.map(spent);
  for (let turn = 0; turn < PEOPLE; turn++) {
    for (const { people } of audiences) {
      const { background } = people[turn] as Device;
      insist(await background.fetchNow());
      insist(await background.sendNow());
    }
  }
  return audiences.map((audience, at) => {
    const [start, end] = [before[at] as Cost, spent(audience)];
    audience.network.setTime(audience.network.now() + DAY_MS);
    return {
      bytes: (end.bytes - start.bytes) / PEOPLE,
      serverMs: (end.serverMs - start.serverMs) / PEOPLE,
    };
  });
}

/** Bodies before compression, and the CPU time of the server and the PIR server (Linux only). */
function spent({ network, bytes }: Audience): Cost {
  const ticks = [network.server, network.pirServer].flatMap((service) =>
    readFileSync(`/proc/${service?.pid()}/stat`, 'utf8').split(') ')[1]?.split(' ').slice(11, 13),
  );
  return { bytes, serverMs: 10 * ticks.reduce((sum, count) => sum + Number(count), 0) };
}
