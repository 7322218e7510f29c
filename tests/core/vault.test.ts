import { expect, it } from 'vitest';
import * as core from '#core/node.js';

const text = (bytes: Uint8Array) => Buffer.from(bytes).toString();

it('a secret opens with its passphrase alone, and is sealed afresh each time', async () => {
  const seal = () => core.encryptSecret('correct horse', Buffer.from('the seed'));
  const [first, second] = [await seal(), await seal()];
  expect(first).not.toEqual(second);
  expect(text(await core.decryptSecret('correct horse', first))).toBe('the seed');
  await expect(core.decryptSecret('wrong horse', first)).rejects.toMatchObject({
    code: 'bad_passphrase',
  });
});

it('a secret that libsodium and the reference Argon2 sealed in this format opens', async () => {
  const sealed = Buffer.from(
    'AQABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4fICEiIyQlJieVBwqS+VQn8yi1PD7pjeILfu44Zwdfrh0=',
    'base64',
  );
  expect(text(await core.decryptSecret('café au lait', sealed))).toBe('the seed');
});
