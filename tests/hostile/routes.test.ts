// No request makes a server fail: it does the work, or refuses with a code of its own.
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import * as core from '#core/node.js';
import { ENROLMENT, TOKEN_REQUEST } from '../../protocol/admission.ts';
import { toHex } from '../../protocol/bytes.ts';
import { OPERATIONS, requestFor } from '../../protocol/console/operations.ts';
import { isErrorCode } from '../../protocol/errors.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { signBody } from '../../protocol/signed.ts';
import { loadModules } from '../../server/modules/module.ts';
import { replicaOf } from '../support/context.ts';
import { frozenWith, readJson, resend, serveOperator, thaw } from '../support/frozen.ts';
import { damageBytes, damageMessage, damageValue, dice, ODD_VALUES, SCALE } from './mutate.ts';

/** A server, and a way to send it requests that collects each failure. */
async function target(name) {
  const dir = thaw(name);
  const { url, context } = await serveOperator(dir);
  context.log.level = 'error';
  const [faults, statuses] = [[], new Set()];
  async function send(request) {
    const { status, reply } = await resend(url, request);
    statuses.add(status);
    if (status < 400) return;
    const text = Buffer.from(reply).toString();
    const code = text.match(/"code":"(\w+)"/)?.[1];
    if (isErrorCode(code) && code !== 'internal') return;
    const body = Buffer.from(request.body ?? '').toString('latin1', 0, 300);
    faults.push(`${request.method} ${request.path.slice(0, 200)} ${body}: ${status} ${text}`);
  }
  const admin = {
    authorization: `Bearer ${context.keys.admin}`,
    'content-type': 'application/json',
  };
  return { dir, context, admin, send, faults, statuses };
}

const inPath = (value) => encodeURIComponent(String(value).toWellFormed());

describe.each(frozenWith('wire.json'))('the server of %s', (name) => {
  test('takes damaged copies of real requests', async () => {
    const { dir, send, faults, statuses } = await target(name);
    const byRoute = new Map(
      readJson(dir, 'wire.json').map((one) => [
        one.method + one.path.replace(/[\da-f]{16,}/g, ''),
        one,
      ]),
    );
    for (const [route, good] of byRoute) {
      const roll = dice(route);
      for (let round = 0; round < (good.body ? 24 : 4) * SCALE; round++) {
        const path = good.path.replace(/[^/=]*$/, (last) => inPath(damageValue(last, roll)));
        await send(
          good.body ? { ...good, body: damageMessage(good.body, roll) } : { ...good, path },
        );
      }
    }
    expect(faults).toEqual([]);
    expect([...statuses]).toContain(400);
  });

  test('takes nonsense on every route, from the operator too', async () => {
    const { context, admin, send, faults } = await target(name);
    const unserved = await replicaOf(context);
    const routes = (await loadModules(context.config))
      .flatMap((module) => module.routes(unserved, async () => {}))
      .flatMap(({ stack }) => stack.flatMap(({ route }) => route ?? []));
    expect(routes.length).toBeGreaterThan(0);
    for (const { path: pattern, methods } of routes) {
      const [method, roll] = [Object.keys(methods)[0].toUpperCase(), dice(pattern)];
      for (let round = 0; round < 3 * SCALE; round++) {
        const path = pattern.replace(/:\w+/g, () => inPath(roll.pick(ODD_VALUES)));
        const json = Buffer.from(JSON.stringify(roll.pick(ODD_VALUES)));
        const body = round % 2 ? damageBytes(json, roll) : json;
        await send({ method, path, headers: admin, body: method === 'GET' ? undefined : body });
      }
    }
    expect(faults).toEqual([]);
  });
});

test('a device that signs nonsense is refused', async () => {
  const { dir, send, faults, statuses } = await target('ads-0.1');
  const wire = readJson(dir, 'wire.json');
  for (let round = 0; round < 30 * SCALE; round++) {
    const [secret, roll] = [core.newSigningKey(), dice(`signed ${round}`)];
    const device = toHex(core.signingPublicKey(secret));
    for (const [path, kind, isDamaged] of [
      [ROUTES.devices, ENROLMENT, round % 4 === 0],
      [ROUTES.tokens, TOKEN_REQUEST, true],
    ]) {
      const good = wire.find((one) => one.path === path);
      const value = { ...JSON.parse(JSON.parse(Buffer.from(good.body)).body), device };
      const body = JSON.stringify(isDamaged ? damageValue(value, roll) : value);
      const signatures = [signBody(core, kind, body, secret)];
      await send({ ...good, body: JSON.stringify({ body, signatures }) });
    }
  }
  expect(faults).toEqual([]);
  expect([...statuses]).toEqual(expect.arrayContaining([204, 400]));
});

/** A value that is likely to meet a JSON schema, and to be at one of its edges. */
function likely(schema, ids, roll) {
  const { below, pick } = roll;
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return likely(pick(choices), ids, roll);
  if (schema.enum || 'const' in schema) return pick(schema.enum ?? [schema.const]);
  if (schema.type === 'array') return [likely(schema.items, ids, roll)];
  if (schema.type === 'boolean') return below(2) === 0;
  if (schema.type === 'integer' || schema.type === 'number') {
    return pick([1, schema.minimum ?? 0, schema.maximum ?? 2 ** 31]);
  }
  if (schema.type === 'object') {
    const names = [...Object.keys(schema.properties ?? {}), ...(schema.propertyNames?.enum ?? [])];
    const given = names.filter((name) => schema.required?.includes(name) || below(3) === 0);
    const of = (name) => schema.properties?.[name] ?? schema.additionalProperties;
    return Object.fromEntries(given.map((name) => [name, likely(of(name), ids, roll)]));
  }
  const texts = [...ids, 'a@b.example', '2030-01-01', '9999-12-31', 'QUJD', '12.50', ...ODD_VALUES];
  const fits = (text) => typeof text === 'string' && new RegExp(schema.pattern ?? '').test(text);
  return pick([...texts.filter(fits), ...(texts.some(fits) ? [] : [''])]);
}

test('the console’s API takes whatever its description allows, and damaged copies of that', async () => {
  const { context, admin, send, faults, statuses } = await target('ads-0.1');
  const tables = ['ads', 'campaigns', 'advertisers'];
  const rows = await Promise.all(
    tables.map((table) => context.store.selectFrom(table).select('id').limit(1).execute()),
  );
  const ids = rows.flat().map(({ id }) => id);
  for (const [name, { input }] of Object.entries(OPERATIONS)) {
    const [schema, roll] = [z.toJSONSchema(input, { io: 'input' }), dice(name)];
    // Hashing a password is slow on purpose.
    const rounds = /signIn|Password|User/.test(name) ? 2 : 10;
    for (let round = 0; round < rounds * SCALE; round++) {
      const good = likely(schema, ids, roll);
      const fields = { ...good, ...(round % 3 === 2 && Object(damageValue(good, roll))) };
      if ('id' in fields) fields.id = String(fields.id).toWellFormed();
      const { url: path, method, body } = requestFor(name, fields);
      await send({ method, path, body, headers: admin });
    }
  }
  expect(faults).toEqual([]);
  expect([...statuses]).toEqual(expect.arrayContaining([200, 400, 404]));
});
