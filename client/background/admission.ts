// Enrolment and day tokens: the only two requests that carry the device's key.
import { ENROLMENT, TOKEN_REQUEST, TokenReply } from '../../protocol/admission.ts';
import { fromBase64, fromHex, toBase64, toHex } from '../../protocol/bytes.ts';
import { asRefusal, Refusal } from '../../protocol/errors.ts';
import { encodeJson, parseJson } from '../../protocol/parse.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { signDocument } from '../../protocol/signed.ts';
import { dayOf } from '../../protocol/time.ts';
import { BLINDS, type Blinds, DEVICE, type Network, TOKENS } from '../store/network.ts';
import { load, save } from '../store/record.ts';
import type { Reader, Writer } from '../store/storage.ts';
import { request } from './request.ts';
import type { Run } from './run.ts';

const MAX_REPLY_BYTES = 16 * 2 ** 10;

type Purpose = 'ballot' | 'fetch';

export async function hasTokens(run: Run, { manifestId }: Network): Promise<boolean> {
  return (await run.get(TOKENS))?.manifest === manifestId;
}

/** Null if it is spent. */
export async function findToken(
  reader: Reader,
  { manifestId }: Network,
  day: number,
  purpose: Purpose,
): Promise<Uint8Array | null> {
  const tokens = await load(reader, TOKENS);
  if (tokens?.manifest !== manifestId) {
    throw new Refusal('not_ready', 'this device has no tokens for this epoch yet');
  }
  return tokens.days.find((item) => item.day === day)?.[purpose] ?? null;
}

export async function spendToken(writer: Writer, day: number, purpose: Purpose): Promise<void> {
  const tokens = await load(writer, TOKENS);
  if (!tokens) return;
  const days = tokens.days.map((item) => (item.day === day ? { ...item, [purpose]: null } : item));
  save(writer, TOKENS, { ...tokens, days });
}

export async function obtainTokens(run: Run, network: Network): Promise<void> {
  try {
    await exchangeBlinds(run, network);
  } catch (error) {
    // After either refusal the server has stored nothing, so the device can start again.
    const code: string | undefined = asRefusal(error)?.code;
    if (code !== 'unknown_device' && code !== 'stale_request') throw error;
    await run.write(async (writer) => {
      const device = await load(writer, DEVICE);
      save(writer, DEVICE, device && { ...device, enrolled: code !== 'unknown_device' });
      save(writer, BLINDS, null);
    });
    await exchangeBlinds(run, network);
  }
}

async function exchangeBlinds(run: Run, network: Network): Promise<void> {
  const { manifest, firstDay, state, body } = await storedBlinds(run, network, await enrol(run));
  const bytes = await request(run, 'tokens', ROUTES.tokens, MAX_REPLY_BYTES, body);
  const { reply } = parseJson(TokenReply, bytes, 'the token reply', 'bad_reply');
  const tokenKey = fromHex(network.manifest.tokenKey);
  const days = await run.core.finishDayTokens(
    tokenKey,
    fromHex(manifest),
    firstDay,
    state,
    fromBase64(reply),
  );
  await run.write(async (writer) => {
    // Storing them a second time would bring spent tokens back.
    if ((await load(writer, TOKENS))?.manifest !== manifest)
      save(writer, TOKENS, { manifest, days });
    save(writer, BLINDS, null);
  });
}

/** The device's secret key, once the server knows the public one. */
async function enrol(run: Run): Promise<Uint8Array> {
  const { core } = run;
  const { secret, enrolled, invitation } = await run.write(async (writer, { invitation }) => {
    const device = (await load(writer, DEVICE)) ?? {
      secret: core.newSigningKey(),
      enrolled: false,
    };
    save(writer, DEVICE, device);
    return { ...device, invitation };
  });
  if (enrolled) return secret;

  const device = toHex(core.signingPublicKey(secret));
  const enrolment = { version: 1 as const, device, ...(invitation ? { invitation } : {}) };
  const body = encodeJson(signDocument(core, ENROLMENT, enrolment, secret));
  await request(run, 'enrolment', ROUTES.devices, MAX_REPLY_BYTES, body);
  await run.write(async (writer) => save(writer, DEVICE, { secret, enrolled: true }));
  return secret;
}

/** The server answers one request an epoch, however often. So it is stored before it is sent. */
async function storedBlinds(run: Run, network: Network, secret: Uint8Array): Promise<Blinds> {
  const { core } = run;
  const manifest = network.manifestId;
  const held = await run.get(BLINDS);
  if (held?.manifest === manifest) return held;

  const firstDay = dayOf(run.now());
  const { state, request: blinded } = await core.requestDayTokens(
    network.manifest.lastDay - firstDay + 1,
  );
  const device = toHex(core.signingPublicKey(secret));
  const asked = { version: 1 as const, device, manifest, firstDay, request: toBase64(blinded) };
  const body = encodeJson(signDocument(core, TOKEN_REQUEST, asked, secret));
  return run.write(async (writer) => {
    const raced = await load(writer, BLINDS);
    const blinds = raced?.manifest === manifest ? raced : { manifest, firstDay, state, body };
    save(writer, BLINDS, blinds);
    return blinds;
  });
}
