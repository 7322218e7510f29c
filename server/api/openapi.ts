// The API's OpenAPI 3.1 description, made from the schemas that the server checks.
import { z } from 'zod';
import { OPERATIONS, type Operation, routeOf } from '../../protocol/console/operations.ts';
import { Problem } from '../../protocol/errors.ts';
import { SESSION_COOKIE } from './guard.ts';

function jsonSchema(schema: z.ZodType, io: 'input' | 'output'): z.core.JSONSchema.BaseSchema {
  const { $schema: _dialect, ...described } = z.toJSONSchema(schema, { io });
  return described;
}

export function describeApi(network: string): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const [name, operation] of Object.entries<Operation>(OPERATIONS)) {
    const { method, path } = routeOf(operation);
    paths[path] = { ...paths[path], [method.toLowerCase()]: describeOperation(name, operation) };
  }
  return {
    openapi: '3.1.0',
    info: { title: `${network} console API`, version: '1' },
    security: [{ token: [] }, { session: [] }],
    paths,
    components: {
      securitySchemes: {
        token: { type: 'http', scheme: 'bearer' },
        session: { type: 'apiKey', in: 'cookie', name: SESSION_COOKIE },
      },
      responses: {
        Problem: {
          description: 'A refusal, with a code that never changes',
          content: { 'application/problem+json': { schema: jsonSchema(Problem, 'output') } },
        },
      },
    },
  };
}

function describeOperation(operationId: string, operation: Operation): object {
  const { summary, access, output } = operation;
  const { path, hasBody } = routeOf(operation);
  const { properties = {}, required = [], ...input } = jsonSchema(operation.input, 'input');
  const inPath = (name: string): boolean => path.includes(`{${name}}`);
  const fields = Object.entries(properties);
  const body = {
    ...input,
    properties: Object.fromEntries(fields.filter(([name]) => !inPath(name))),
    required: required.filter((name) => !inPath(name)),
  };
  const content =
    typeof output === 'string'
      ? { [output]: {} }
      : output && { 'application/json': { schema: jsonSchema(output, 'output') } };

  return {
    operationId,
    summary,
    tags: [access === 'operator' ? 'Operator only' : 'Advertisers and operator'],
    ...(access === 'anyone' && { security: [] }),
    parameters: fields
      .filter(([name]) => inPath(name) || !hasBody)
      .map(([name, schema]) => ({
        name,
        in: inPath(name) ? 'path' : 'query',
        required: required.includes(name),
        schema,
      })),
    ...(hasBody && {
      requestBody: { required: true, content: { 'application/json': { schema: body } } },
    }),
    responses: {
      ...(content ? { 200: { description: 'Done', content } } : { 204: { description: 'Done' } }),
      default: { $ref: '#/components/responses/Problem' },
    },
  };
}
