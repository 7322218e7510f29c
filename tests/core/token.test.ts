import { describe, expect, it } from 'vitest';
import { addon, fromHex, readVector, wasm } from '../support/cores.js';

const vector = readVector('day-tokens');
const { firstDay } = vector;
const secret = fromHex(vector.secret);
const publicKey = fromHex(vector.publicKey);
const manifestId = fromHex(vector.manifestId);
const request = fromHex(vector.request);
const reply = fromHex(vector.reply);

const refused = (work: () => unknown, code: string) =>
  expect(async () => work()).rejects.toMatchObject({ code });

describe.each([
  ['WASM', wasm],
  ['the addon', addon],
])('a device on %s', (_, device) => {
  const finish = (answer: Uint8Array) =>
    device.finishDayTokens(publicKey, manifestId, firstDay, fromHex(vector.state), answer);

  it('uncovers the frozen tokens', async () => {
    const tokens = vector.tokens.map((own: { day: number; ballot: string; fetch: string }) => ({
      day: own.day,
      ballot: fromHex(own.ballot),
      fetch: fromHex(own.fetch),
    }));
    expect(await finish(reply)).toEqual(tokens);
  });

  it('gets tokens that the server accepts for their own day and purpose', async () => {
    const key = addon.newTokenKey();
    const asked = await device.requestDayTokens(3);
    expect(addon.tokenRequestDays(asked.request)).toBe(3);
    const answer = await addon.issueDayTokens(key, manifestId, firstDay, asked.request);
    const published = addon.tokenPublicKey(key);
    const days = await device.finishDayTokens(published, manifestId, firstDay, asked.state, answer);

    expect(days.map(({ day }) => day - firstDay)).toEqual([0, 1, 2]);
    for (const { day, ballot, fetch } of days) {
      expect(addon.checkDayToken(key, manifestId, day, 'ballot', ballot)).toBe(true);
      expect(addon.checkDayToken(key, manifestId, day, 'fetch', fetch)).toBe(true);
      expect(addon.checkDayToken(key, manifestId, day, 'ballot', fetch)).toBe(false);
      expect(addon.checkDayToken(key, manifestId, day + 1, 'ballot', ballot)).toBe(false);
    }
  });

  it('refuses tokens under another key, a cut reply and an impossible number of days', async () => {
    const marked = await addon.issueDayTokens(addon.newTokenKey(), manifestId, firstDay, request);
    await refused(() => finish(marked), 'bad_proof');
    await refused(() => finish(reply.subarray(0, -1)), 'bad_length');
    for (const days of [0, 32, -1]) {
      await refused(() => device.requestDayTokens(days), 'bad_token_request');
    }
  });
});

describe('the issuer', () => {
  it('gives the frozen reply', async () => {
    expect(addon.tokenPublicKey(secret)).toEqual(publicKey);
    expect(await addon.issueDayTokens(secret, manifestId, firstDay, request)).toEqual(reply);
  });

  it('names what is wrong with a request or a purpose', async () => {
    await refused(() => addon.tokenRequestDays(request.subarray(0, -1)), 'bad_length');
    await refused(() => addon.tokenRequestDays(request.with(0, 2)), 'unknown_version');
    await refused(
      () => addon.checkDayToken(secret, manifestId, firstDay, 'vote', reply),
      'bad_token_request',
    );
  });
});
