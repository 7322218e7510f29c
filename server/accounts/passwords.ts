// Passwords, kept as salted scrypt hashes.
import { randomBytes, randomInt, scrypt, timingSafeEqual } from 'node:crypto';
import { Refusal } from '../../protocol/errors.ts';

/** Version 1: one of OWASP's recommended settings, at 32 MiB a try. */
const SCHEME = 'scrypt-1';
const COST = { N: 2 ** 15, r: 8, p: 3, maxmem: 2 ** 26 };

function derive(password: string, salt: Buffer): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    scrypt(password.normalize('NFKC'), salt, 32, COST, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16);
  return [SCHEME, salt.toString('hex'), (await derive(password, salt)).toString('hex')].join('$');
}

/** With no stored hash it does the same work, so that its time does not tell who has an account. */
export async function isPassword(password: string, stored: string | undefined): Promise<boolean> {
  const [scheme = SCHEME, salt = '', hash = ''] = stored?.split('$') ?? [];
  if (scheme !== SCHEME) {
    throw new Refusal('unknown_version', 'a newer release stored this password');
  }
  const derived = await derive(password, Buffer.from(salt, 'hex'));
  return stored !== undefined && timingSafeEqual(derived, Buffer.from(hash, 'hex'));
}

/** 100 random bits, in letters and digits that are not mistaken for each other. */
export function newPassword(): string {
  const alphabet = 'abcdefghijkmnpqrstuvwxyz23456789';
  const group = (): string => Array.from({ length: 5 }, () => alphabet[randomInt(32)]).join('');
  return Array.from({ length: 4 }, group).join('-');
}
