// A build with another server or other trustees belongs to another network.
import { toUtf8 } from '../../protocol/bytes.ts';
import {
  BALLOTS,
  BLINDS,
  CREATIVES,
  DEVICE,
  FILES,
  NETWORK,
  OUTBOX,
  PINNED,
  QUERY,
  SCHEDULE,
  SHELF,
  STOCKED,
  TOKENS,
} from '../store/network.ts';
import { OPERATOR_TOPICS } from '../store/profile.ts';
import { load, save, sweep, update } from '../store/record.ts';
import { hashOf } from './files.ts';
import { erasePad } from './pad.ts';
import type { Run } from './run.ts';

const OF_ONE_NETWORK = [
  NETWORK,
  SHELF,
  STOCKED,
  OPERATOR_TOPICS,
  BLINDS,
  TOKENS,
  QUERY,
  OUTBOX,
  SCHEDULE,
];

/** Starts afresh with the network if the pins changed. The person's own records stay. */
export async function adoptPins(run: Run): Promise<void> {
  const { server, trustees } = run.pins;
  const keys = trustees.map(({ key }) => key).sort();
  const pinned = hashOf(run, toUtf8(JSON.stringify([server, keys])));
  await run.write(async (writer) => {
    const before = await load(writer, PINNED);
    if (before !== pinned) save(writer, PINNED, pinned);
    if (before === pinned || before === null) return;

    for (const { key } of OF_ONE_NETWORK) writer.delete(key);
    await sweep(writer, FILES);
    await sweep(writer, CREATIVES);
    await erasePad(writer);
    await update(writer, DEVICE, (device) => device && { ...device, enrolled: false });
    await update(writer, BALLOTS, (all) =>
      all.map((ballot) => (ballot.state === 'sending' ? { ...ballot, state: 'expired' } : ballot)),
    );
  });
}
