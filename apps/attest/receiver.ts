// Verify: the frames of one service as they arrive, with their attestations fetched on the side.
import type {
  Core,
  Receiver as EpochReceiver,
  IssuerKey,
  RevocationList,
} from '#core/wasm-attest.js';
import { epochOf, epochStart, type Service } from '../../protocol/attest/messages.ts';
import { toHex } from '../../protocol/bytes.ts';
import { asRefusal, type ErrorCode } from '../../protocol/errors.ts';
import type { Clock } from '../../protocol/time.ts';

export interface ReceiverDeps {
  core: Core;
  key: IssuerKey;
  list: RevocationList;
  service: Service;
  now: Clock;
  fetchAttestation(id: string): Promise<Uint8Array>;
  /** How far a frame's time may be from this clock. The default is one second. */
  toleranceMs?: number;
}

/** `vehicle` is the same for all of one vehicle's attestations in an epoch, and means nothing in the next. */
export type Verdict =
  | { state: 'verified'; epoch: number; vehicle: number; attestation: string; payload: Uint8Array }
  | { state: 'unverified' }
  | { state: 'refused'; code: ErrorCode };

export interface Receiver {
  /** Never waits. A frame whose attestation is not known yet starts a fetch, and is unverified. */
  hear(frame: Uint8Array): Verdict;
  /** Moves to a later list, and checks every known vehicle against it. */
  update(list: RevocationList): void;
  /** Distinct vehicles in this epoch, without the revoked. */
  vehicles(): number;
  /** Resolves once the fetches in hand have ended. */
  settled(): Promise<void>;
}

interface Epoch {
  receiver: EpochReceiver;
  /** By id: why an attestation was refused, or when to ask for it again. */
  failures: Map<string, ErrorCode | number>;
}

const MAX_FETCHES = 8;
const MAX_FAILURES = 4096;
const RETRY_MS = 500;

export function createReceiver(deps: ReceiverDeps): Receiver {
  const { core, key, service, now, toleranceMs = 1000 } = deps;
  const epochs = new Map<number, Epoch>();
  const fetches = new Map<string, Promise<void>>();
  let { list } = deps;

  function epochAt(number: number): Epoch {
    const known = epochs.get(number);
    if (known) return known;
    const oldest = epochOf(service, now() - toleranceMs);
    for (const held of epochs.keys()) if (held < oldest) epochs.delete(held);
    const [start, end] = [epochStart(service, number), epochStart(service, number + 1)];
    const basename = core.epochBasename(service.name, number);
    const receiver = new core.Receiver(key, list, basename, start, end, toleranceMs);
    const epoch: Epoch = { receiver, failures: new Map() };
    epochs.set(number, epoch);
    return epoch;
  }

  async function admit({ receiver, failures }: Epoch, id: string): Promise<void> {
    failures.delete(id);
    // Only the named bytes can condemn an id. Whatever else went wrong is the link's fault.
    let failure: ErrorCode | number = 0;
    try {
      const attestation = await deps.fetchAttestation(id);
      if (toHex(core.attestationId(attestation)) === id) {
        failure = 'bad_attestation';
        receiver.admit(attestation);
        return;
      }
    } catch (error) {
      if (failure) failure = asRefusal(error)?.code ?? failure;
    }
    const [oldest] = failures.keys();
    if (oldest && failures.size >= MAX_FAILURES) failures.delete(oldest);
    failures.set(id, failure || now() + RETRY_MS);
  }

  function askFor(epoch: Epoch, id: string, time: number): Verdict {
    const failure = epoch.failures.get(id) ?? 0;
    if (typeof failure === 'string') return { state: 'refused', code: failure };
    if (time >= failure && !fetches.has(id) && fetches.size < MAX_FETCHES) {
      fetches.set(
        id,
        admit(epoch, id).finally(() => fetches.delete(id)),
      );
    }
    return { state: 'unverified' };
  }

  function judge(frame: Uint8Array): Verdict {
    const [time, header] = [Math.floor(now()), core.frameHeader(frame)];
    // Checked before an epoch is opened, so that no frame can make the receiver hold many.
    if (Math.abs(header.time - time) > toleranceMs)
      return { state: 'refused', code: 'expired_frame' };
    const [number, attestation] = [epochOf(service, header.time), toHex(header.attestation)];
    const epoch = epochAt(number);
    try {
      return {
        state: 'verified',
        epoch: number,
        attestation,
        ...epoch.receiver.check(frame, time),
      };
    } catch (error) {
      if (asRefusal(error)?.code !== 'unverified_frame') throw error;
      return askFor(epoch, attestation, time);
    }
  }

  return {
    hear(frame) {
      try {
        return judge(frame);
      } catch (error) {
        const refusal = asRefusal(error);
        if (!refusal) throw error;
        return { state: 'refused', code: refusal.code };
      }
    },
    update(next) {
      if (next === list) return;
      // This epoch's receiver refuses an older or foreign list before any other is touched.
      epochAt(epochOf(service, now()));
      for (const { receiver } of epochs.values()) receiver.update(next);
      list = next;
    },
    vehicles: () => epochs.get(epochOf(service, now()))?.receiver.vehicles() ?? 0,
    async settled() {
      await Promise.all(fetches.values());
    },
  };
}
