// What a handler of the console API is given, and what it must return.
import type { Request, Response } from 'express';
import type { z } from 'zod';
import type { OperationName, Operations } from '../../protocol/console/operations.ts';
import { Refusal } from '../../protocol/errors.ts';
import type { Caller } from '../accounts/sessions.ts';
import type { Context } from '../context.ts';
import { findAdvertiser, type Scope } from '../store/advertisers.ts';

export interface Download {
  bytes: Uint8Array | string;
  /** Without one, it is shown and not saved. */
  name?: string;
}

export type Call<Name extends OperationName> = {
  context: Context;
  caller: Operations[Name] extends { access: 'anyone' } ? null : Caller;
  input: z.output<Operations[Name]['input']>;
  request: Request;
  response: Response;
};

type Reply<Output> = Output extends z.ZodType
  ? Promise<z.input<Output>>
  : Output extends string
    ? Promise<Download>
    : Promise<void>;

export type Handlers = {
  [Name in OperationName]: (call: Call<Name>) => Reply<Operations[Name]['output']>;
};

/** Whose data a call is about: the caller's own, or for the operator whoever is named. */
export async function scopeOf(call: {
  context: Context;
  caller: Caller;
  input: { advertiser?: string | undefined };
}): Promise<Scope> {
  const { context, caller, input } = call;
  if (input.advertiser === undefined) return caller.scope;
  if (caller.scope !== null && input.advertiser !== caller.scope) {
    throw new Refusal('not_found', `there is no advertiser "${input.advertiser}"`);
  }
  return (await findAdvertiser(context.store, input.advertiser)).id;
}

export function paged<T>(
  rows: readonly T[],
  { offset, limit }: { offset: number; limit: number },
): T[] {
  return rows.slice(offset, offset + limit);
}
