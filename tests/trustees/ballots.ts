// Real ballots, made with the core alone so that a test chooses every entry.
import { randomBytes } from 'node:crypto';
import * as core from '#core/node.js';
import { ENROLMENT, TOKEN_REQUEST } from '../../protocol/admission.ts';
import { concat, fromBase64, fromHex, toBase64, toHex } from '../../protocol/bytes.ts';
import { readRefusal } from '../../protocol/errors.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { signDocument } from '../../protocol/signed.ts';
import { dayOf } from '../../protocol/time.ts';
import { encodeUpload } from '../../protocol/upload.ts';
import { getFile } from '../../server/store/files.ts';
import { epochOnDay } from '../../server/store/manifests.ts';

export function entry(slot, fields = {}) {
  const idle = { views: 1, firstView: false, reason: 'none', click: 'none', conversion: 'none' };
  return { slot, ...idle, ...fields };
}

/** `epoch` is `{ id, manifest, keys }`, with the keys as bytes. */
export async function seal({ id, manifest: { rules }, keys }, day, entries, header = {}) {
  const secret = core.newPadSecret();
  const slices = Array.from({ length: core.ballotShape(rules).padSlices }, (_, index) =>
    core.padSlice(rules, keys, secret, index),
  );
  const pad = concat(await Promise.all(slices));
  const fields = { manifestId: fromHex(id), day, bucket: 0, binding: randomBytes(32), ...header };
  return core.sealBallot(rules, keys, secret, pad, fields, entries);
}

export async function currentEpoch({ store, now }) {
  const epoch = await epochOnDay(store, dayOf(now()));
  return { ...epoch, keys: await getFile(store, epoch.manifest.keys) };
}

export async function post(url, body) {
  const response = await fetch(url, { method: 'POST', body });
  if (!response.ok) throw await readRefusal(response);
  return response;
}

/** Enrols a new device, and returns its ballot token for today. */
export async function newToken({ url, context }) {
  const { id, manifest } = await currentEpoch(context);
  const firstDay = dayOf(context.now());
  const secret = core.newSigningKey();
  const device = toHex(core.signingPublicKey(secret));
  const send = (route, kind, fields) =>
    post(url + route, JSON.stringify(signDocument(core, kind, { version: 1, ...fields }, secret)));
  await send(ROUTES.devices, ENROLMENT, { device });
  const { state, request } = await core.requestDayTokens(manifest.lastDay - firstDay + 1);
  const asked = { device, manifest: id, firstDay, request: toBase64(request) };
  const { reply } = await (await send(ROUTES.tokens, TOKEN_REQUEST, asked)).json();
  const [key, issued] = [fromHex(manifest.tokenKey), fromBase64(reply)];
  return (await core.finishDayTokens(key, fromHex(id), firstDay, state, issued))[0].ballot;
}

/** Today's upload from a new device, or with the given token. */
export async function makeUpload(network, entries, given = null) {
  const token = given ?? (await newToken(network));
  const epoch = await currentEpoch(network.context);
  const day = dayOf(network.context.now());
  const payload = await seal(epoch, day, entries, { binding: token.subarray(0, 32) });
  return encodeUpload({ manifest: epoch.id, day, token, payload });
}

/** Returns the receipt. */
export async function upload({ url }, bytes) {
  return JSON.parse((await (await post(url + ROUTES.ballots, bytes)).json()).body);
}

export async function cast(network, entries) {
  return upload(network, await makeUpload(network, entries));
}
