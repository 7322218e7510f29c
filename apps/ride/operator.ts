// The operator as an app sees it: its pinned terms, its city, and its routes.
import { z } from 'zod';
import { fromBase64, fromHex, Hash, toBase64, toHex } from '../../protocol/bytes.ts';
import { Refusal } from '../../protocol/errors.ts';
import { encodeJson, parseJson } from '../../protocol/parse.ts';
import { remote } from '../../protocol/remote.ts';
import {
  CALLS,
  type Call,
  type CallName,
  cityPath,
  type InputOf,
  MAX_ANSWER_BYTES,
  type ReplyOf,
} from '../../protocol/ride/calls.ts';
import { liveTerms, MAX_CITY_BYTES, rideDirectory, type Terms } from '../../protocol/ride/terms.ts';
import { signDocument } from '../../protocol/signed.ts';
import { type PinnedDirectory, pinnedDirectory } from '../shared/pinned-directory.ts';
import { saved } from '../shared/saved.ts';
import type { City, Deps } from './deps.ts';

const CITY_TIMEOUT_MS = 300_000;

export interface Service {
  rootKey: string;
  terms: Terms;
  city: City;
}

export interface Operator {
  directory: PinnedDirectory<Terms>;
  /** The terms as last seen. It needs the network only the first time. */
  service(): Promise<Service>;
  refresh(): Promise<Service>;
  call<Name extends CallName>(
    name: Name,
    secret: string,
    input: InputOf<Name>,
  ): Promise<ReplyOf<Name>>;
  /** The bytes of calls' bodies since the app was opened. */
  traffic: { up: number; down: number };
}

const SavedCity = z.object({ version: z.literal(1), hash: Hash.nullable(), file: z.string() });

export function operatorAt({ core, shelf, fetch, server }: Deps): Operator {
  const directory = pinnedDirectory({ core, kind: rideDirectory(core), shelf, fetch, server });
  const kept = saved(shelf, 'ride-city', SavedCity, () => ({
    version: 1 as const,
    hash: null,
    file: '',
  }));
  const traffic = { up: 0, down: 0 };
  let known: Service | undefined;

  function loadCity(hash: string): Promise<City> {
    return kept.update(async (state) => {
      if (state.hash === hash) return core.City.fromBytes(fromBase64(state.file));
      const slow = remote(fetch, server, { timeoutMs: CITY_TIMEOUT_MS });
      const file = await slow.bytes(cityPath(hash), MAX_CITY_BYTES);
      if (toHex(core.sha256(file)) !== hash) {
        throw new Refusal('wrong_city', 'the operator sent another map than its terms name');
      }
      Object.assign(state, { hash, file: toBase64(file) });
      return core.City.fromBytes(file);
    });
  }

  async function load(mustAsk: boolean): Promise<Service> {
    const listed = (mustAsk ? null : await directory.current()) ?? (await directory.refresh());
    const { terms } = liveTerms(listed);
    const city = known?.terms.city === terms.city ? known.city : await loadCity(terms.city);
    known = { rootKey: listed.rootKey, terms, city };
    return known;
  }

  return {
    directory,
    traffic,
    service: async () => known ?? load(false),
    refresh: () => load(true),
    async call<Name extends CallName>(name: Name, secret: string, input: InputOf<Name>) {
      const { path, kind, reply } = CALLS[name] as unknown as Call<object, ReplyOf<Name>>;
      const body = encodeJson(signDocument(core, kind, { version: 1, ...input }, fromHex(secret)));
      traffic.up += body.length;
      const answer = await remote(fetch, server).bytes(path, 1.5 * MAX_ANSWER_BYTES, body);
      traffic.down += answer.length;
      return parseJson(reply, answer, "the operator's reply", 'bad_reply');
    },
  };
}
