// A gantry: it judges each passing car, and lets a plate leave only with a case.
import { z } from 'zod';
import { fromBase64, fromHex, hex, PublicKey, toHex } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';

import { encodeJson, parse } from '../../protocol/parse.ts';
import { type Fetch, remote } from '../../protocol/remote.ts';

import { signDocument } from '../../protocol/signed.ts';
import type { Clock } from '../../protocol/time.ts';
import type { FrameInfo, TollCore } from '../../protocol/toll/core.ts';
import {
  bestVerdict,
  isTwoLanes,
  LIVE_CHECK,
  MAX_PASSAGE_FRAMES,
  MAX_SIGHTING_FRAMES,
  MAX_SIGHTINGS,
  Passage,
  type PassageInput,
  type Sighting,
  type Verdict,
  Verdicts,
} from '../../protocol/toll/gantry.ts';
import type { GantryStore } from '../../protocol/toll/gantry-store.ts';
import { grouped } from '../../protocol/toll/grouping.ts';
import {
  coreKey,
  keyOfFrame,
  liveKey,
  type TollDirectory,
  type TollKey,
  tollDirectory,
} from '../../protocol/toll/keys.ts';
import { TOLL_ROUTES } from '../../protocol/toll/routes.ts';
import { monthOf, Name, Position, secondsOf } from '../../protocol/toll/terms.ts';
import { pinnedDirectory } from '../shared/pinned-directory.ts';
import type { Shelf } from '../shared/saved.ts';
import { type Uploaded, upload } from './gantry-upload.ts';

/** What `toll gantry add` hands to the roadside. It holds no key that can make a token. */
export const GantryIdentity = z.object({
  version: z.literal(1),
  name: Name,
  server: z.url({ protocol: /^https?$/ }),
  rootKey: PublicKey,
  secret: hex(32),
  position: Position,
  priceClass: Name,
});
export type GantryIdentity = z.infer<typeof GantryIdentity>;

/** `unchecked`: no verdict came in time, so the photo is erased. `recorded`: the `spot` scheme. */
export type Outcome = Verdict | 'silent' | 'unchecked' | 'recorded';

export interface GantryDeps {
  core: TollCore;
  identity: GantryIdentity;
  store: GantryStore;
  /** For the key directory. */
  shelf: Shelf;
  fetch: Fetch;
  now: Clock;
  /** It checks tokens by itself, and talks to the operator only in `sync`. */
  offline?: boolean | undefined;
  timeoutMs?: number | undefined;
  /** Gets every passage of the `spot` scheme, to keep for reconciling. */
  record?(passage: Passage & { time: number }): Promise<void> | void;
}

export interface Gantry {
  pass(passage: PassageInput): Promise<Outcome>;
  /** Fetches the keys, and uploads what is queued. */
  sync(): Promise<Uploaded>;

  /** Its price class's key, by default for now. It refuses one that it could not work with. */
  keyAt(time?: number): Promise<TollKey | undefined>;
}

interface Screened {
  text: string;
  frame: Uint8Array;
  key: TollKey;
  info: FrameInfo;
}

const CHECK_TIMEOUT_MS = 2000;
const REREAD_SECONDS = 60;
/** How late the camera and the receiver may report a passage. */
const REPORT_SECONDS = 60;

export function createGantry(deps: GantryDeps): Gantry {
  const { core, identity, store, offline, timeoutMs = CHECK_TIMEOUT_MS } = deps;
  const { server, rootKey, position, priceClass } = identity;
  const secret = fromHex(identity.secret);
  const pinned = pinnedDirectory({ ...deps, kind: tollDirectory(core), server, rootKey });

  const inHand = new Set<Sighting>();
  let directory: TollDirectory | null = null;
  let readAt = 0;

  const verifier = remote(deps.fetch, server, { timeoutMs });
  const checkLive = grouped({
    size: MAX_SIGHTINGS / 4,
    backlog: MAX_SIGHTINGS,
    pause: () => Promise.resolve(),
    async handle(sightings: Sighting[]) {
      const signed = signDocument(core, LIVE_CHECK, { version: 1, sightings }, secret);
      const { verdicts } = await verifier.post(TOLL_ROUTES.check, signed, Verdicts);
      if (verdicts.length === sightings.length) return verdicts;
      throw new Refusal('bad_reply', 'the operator did not answer for each car');
    },
  });

  async function keyAt(time = secondsOf(deps.now())): Promise<TollKey | undefined> {
    // Another process may have fetched newer keys.
    if (!directory || Math.abs(time - readAt) > REREAD_SECONDS) {
      [directory, readAt] = [await pinned.current(), time];
    }
    const key = directory ? liveKey(directory, monthOf(time), priceClass) : undefined;
    if (offline && key?.terms.suite === 'voprf' && key.terms.scheme !== 'spot') {
      throw new Refusal('bad_config', 'an offline gantry needs the bls, rsa2048 or rsa3072 suite');
    }
    return key;
  }

  /** Offline, a sound frame also has a good proof, if its key lets anyone check that. */
  function screenOne(text: string, time: number): Screened | undefined {
    const frame = fromBase64(text);
    const key = directory && keyOfFrame(core, directory, frame);
    if (!key || key.revoked) return undefined;
    const hearings = [{ frame, time, position, priceClass }];
    const [checked] =
      offline && key.terms.scheme !== 'spot' && key.terms.suite !== 'voprf'
        ? core.checkFrames(coreKey(key.terms), undefined, hearings)
        : core.screenFrames(coreKey(key.terms), hearings);
    return checked?.info ? { text, frame, key, info: checked.info } : undefined;
  }

  /** One sound frame for each token, and the frames that are not sound. */
  function screen({ frames, time }: Sighting): { sound: Screened[]; refused: string[] } {
    const byToken = new Map<string, Screened>();
    const refused: string[] = [];
    for (const text of frames) {
      const one = screenOne(text, time);
      if (!one) refused.push(text);
      else if (!byToken.has(toHex(one.info.id))) byToken.set(toHex(one.info.id), one);
    }
    return { sound: [...byToken.values()], refused };
  }

  function checkOwnList({ frame, key: { terms }, info }: Screened, lane: number): Verdict {
    const first = store.remember(info.id, terms.month, { frame, lane });
    if (!first) return 'ok';
    if (core.conflict(coreKey(terms), first.frame, frame) !== 'none') return 'conflict';
    const then = { lane: first.lane, time: core.readFrame(coreKey(terms), first.frame).time };
    return isTwoLanes(then, { lane, time: info.time }) ? 'review' : 'ok';
  }

  async function judge(passage: Passage, heard: Sighting): Promise<Outcome> {
    const { time, lane } = heard;
    const key = await keyAt(time);
    const { sound, refused } = screen(heard);
    // Every token is judged, so that a flood of false ones cannot crowd out a car's own.
    const parts = Array.from({ length: Math.ceil(sound.length / MAX_SIGHTING_FRAMES) }, (_, part) =>
      sound.slice(part * MAX_SIGHTING_FRAMES, (part + 1) * MAX_SIGHTING_FRAMES),
    );
    const sightings = parts.map((part) => ({ time, lane, frames: part.map(({ text }) => text) }));

    function defer(outcome: Outcome): Outcome {
      // The operator may know a key that the gantry does not.
      const unsound = { time, lane, frames: refused.slice(0, MAX_SIGHTING_FRAMES) };
      const worthSending = sound.length === 0 && refused.length > 0 ? [unsound] : sightings;
      for (const sighting of worthSending) store.enqueue({ sighting });
      return outcome;
    }
    function accuse(outcome: Outcome): Outcome {
      const { plate, confidence, photo } = passage;
      const receiverDown = passage.receiverDown || heard.frames.length === MAX_PASSAGE_FRAMES;
      // A frame that is refused here may still clear the car, or cast doubt on the case.
      const frames = [...sound.map(({ text }) => text), ...refused];
      const name = encodeJson([identity.secret, heard, plate, confidence]);
      const id = toHex(core.sha256(name).subarray(0, 16));
      store.enqueue({
        suspect: { time, lane, frames, id, plate, confidence, receiverDown, photo },
      });
      return outcome;
    }
    function conclude(verdicts: Verdict[]): Outcome {
      const verdict = bestVerdict(verdicts);
      if (verdict !== 'ok') return accuse(verdict);
      return offline ? defer(verdict) : verdict;
    }

    // With no key for the month, the fault is not the driver's.
    if (!key) return defer('unchecked');
    if (key.terms.scheme === 'spot') {
      await deps.record?.({ ...passage, time });
      return defer('recorded');
    }
    if (sound.length === 0) return accuse(passage.frames.length > 0 ? 'invalid' : 'silent');
    if (offline) {
      return store.atomically(() =>
        conclude(parts.map((part) => bestVerdict(part.map((one) => checkOwnList(one, lane))))),
      );
    }
    const verdicts = await Promise.all(sightings.map(checkLive)).catch(() => null);
    return verdicts ? conclude(verdicts) : defer('unchecked');
  }

  return {
    async pass(input) {
      const passage = parse(Passage, input, 'the passage');
      const { time = secondsOf(deps.now()), lane, frames } = passage;
      const heard = { time, lane, frames };
      inHand.add(heard);
      return judge(passage, heard).finally(() => inHand.delete(heard));
    },
    sync: () =>
      deps.shelf.lock('toll-upload', async () => {
        directory = await pinned.refresh();
        const settled = secondsOf(deps.now()) - REPORT_SECONDS;
        const through = Math.min(settled, ...[...inHand].map(({ time }) => time));
        const sent = await upload({ core, store, secret }, remote(deps.fetch, server), through);
        store.forgetBefore(monthOf(through));
        return sent;
      }),

    keyAt,
  };
}
