// The ad client, with no browser or Node API. Its parts meet only in the storage that they share.

export type * from './api/activity.ts';
export type * from './api/background.ts';
export type * from './api/browsing.ts';
export type { Core } from './api/core.ts';
export type * from './api/platform.ts';
export type * from './api/tab.ts';
export { createBackground } from './background/index.ts';
export { createBrowsing } from './browsing/index.ts';
export type { Backup, Reader, Storage, Writer } from './store/storage.ts';
export { memoryStorage } from './store/storage.ts';
export { createTab } from './tab/index.ts';
