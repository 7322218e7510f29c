import browser from 'webextension-polyfill';
import { type Call, type Commands, fromReply, type Reply } from './messages.ts';

/** Wakes the background. Opening a tab never does. */
export async function ask<Name extends keyof Commands>(
  name: Name,
  ...args: Parameters<Commands[Name]>
): Promise<Awaited<ReturnType<Commands[Name]>>> {
  return fromReply<never>(await browser.runtime.sendMessage<Call, Reply>({ name, args }));
}
