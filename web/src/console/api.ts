// Calls the console API, with the session's cookie or else a token that lasts as long as the tab.

import type { z } from 'zod';
import { toBase64 } from '../../../protocol/bytes.ts';
import {
  type OperationName,
  type Operations,
  requestFor,
} from '../../../protocol/console/operations.ts';
import { Refusal, readRefusal } from '../../../protocol/errors.ts';
import { saveFile } from '../shared/files.tsx';
import { type Loaded, useLoad } from '../shared/hooks.ts';

export type Input<Name extends OperationName> = z.input<Operations[Name]['input']>;
export type Output<Name extends OperationName> = Operations[Name]['output'] extends z.ZodType
  ? z.output<Operations[Name]['output']>
  : null;

/** Fired on the window when the server no longer knows the caller. */
export const SIGNED_OUT = 'blindtab:signed-out';

export function setToken(token: string | null): void {
  if (token) sessionStorage.setItem('token', token);
  else sessionStorage.removeItem('token');
}

async function send(name: OperationName, input: object): Promise<Response> {
  const { url, ...init } = requestFor(name, input);
  const token = sessionStorage.getItem('token');
  const headers = {
    'Content-Type': 'application/json',
    ...(token && { Authorization: `Bearer ${token}` }),
  };
  const response = await fetch(url, { ...init, headers }).catch(() => {
    throw new Refusal('unreachable', 'the server cannot be reached');
  });
  if (response.ok) return response;
  if (response.status === 401 && name !== 'signIn') dispatchEvent(new Event(SIGNED_OUT));
  throw await readRefusal(response);
}

export async function call<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
): Promise<Output<Name>> {
  const response = await send(name, input);
  return (response.status === 204 ? null : await response.json()) as Output<Name>;
}

export function useCall<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
  everyMs?: number,
): Loaded<Output<Name>> {
  return useLoad(() => call(name, input), JSON.stringify([name, input]), everyMs);
}

export async function download<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
): Promise<void> {
  const response = await send(name, input);
  const file = response.headers.get('content-disposition')?.match(/filename="([^"]+)"/)?.[1];
  saveFile(file ?? 'download', await response.blob());
}

/** A `data:` address of an ad's image. An `img` could not send the token itself. */
export async function adImage(id: string, stamp: string): Promise<string> {
  const response = await send('getAdImage', { id, stamp });
  return webpUrl(toBase64(new Uint8Array(await response.arrayBuffer())));
}

export function webpUrl(base64: string): string {
  return `data:image/webp;base64,${base64}`;
}

export interface Upload {
  name: string;
  data: string;
}

export async function uploadOf(file: File, maxBytes: number): Promise<Upload> {
  if (file.size > maxBytes) {
    throw new Refusal(
      'too_large',
      `the file ${file.name} is over the limit of ${maxBytes / 2 ** 20} MB`,
    );
  }
  return { name: file.name, data: toBase64(new Uint8Array(await file.arrayBuffer())) };
}
