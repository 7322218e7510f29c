// Setup, and the issuer as the rest of the module uses it.
import * as core from '#core/attest.js';
import { toHex } from '../../../protocol/bytes.ts';
import { Refusal } from '../../../protocol/errors.ts';
import type { Context } from '../../context.ts';
import { addIssuer, getIssuer, type IssuerRow } from '../../store/attest/issuer.ts';
import type { Store } from '../../store/open.ts';
import { getSecret, putSecret } from '../secrets.ts';

const SECRET = 'issuer';

export async function readIssuer<Column extends keyof IssuerRow>(
  store: Store,
  ...columns: Column[]
): Promise<Pick<IssuerRow, Column>> {
  const row = await getIssuer(store, columns);
  if (!row) throw new Refusal('not_ready', 'there is no issuer; run `blindtab attest setup`');
  return row;
}

/** Returns the issuer's id. A second run finds the first run's secret, and changes nothing. */
export async function setUpIssuer(context: Context): Promise<string> {
  await putSecret(context, 'attest', SECRET, core.newIssuerSecret());
  const issuer = await secretIssuer(context);
  const publicKey = issuer.publicKey();
  const id = toHex(new core.IssuerKey(publicKey).id());
  await addIssuer(context.store, {
    id,
    public_key: publicKey,
    serial: 0,
    list: issuer.signList(0, []),
  });
  return id;
}

const issuers = new WeakMap<Context, core.Issuer>();

export async function secretIssuer(context: Context): Promise<core.Issuer> {
  const issuer =
    issuers.get(context) ?? new core.Issuer(await getSecret(context, 'attest', SECRET));
  issuers.set(context, issuer);
  return issuer;
}

export interface Trust {
  key: core.IssuerKey;
  list: core.RevocationList;
}

const trusts = new WeakMap<Context, Trust>();

/** The key and the current list. They are read again only when the serial has moved. */
export async function currentTrust(context: Context): Promise<Trust> {
  const held = trusts.get(context);
  if (held?.list.serial() === (await readIssuer(context.store, 'serial')).serial) return held;
  const row = await readIssuer(context.store, 'public_key', 'list');
  const key = held?.key ?? new core.IssuerKey(row.public_key);
  const trust = { key, list: new core.RevocationList(key, row.list) };
  trusts.set(context, trust);
  return trust;
}
