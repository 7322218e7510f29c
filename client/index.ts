// The ad client, with no browser or Node API. Its parts meet only in the storage that they share.
import type { Background, BackgroundOptions } from './api/background.ts';
import type { Browsing, BrowsingOptions } from './api/browsing.ts';
import type { Tab, TabOptions } from './api/tab.ts';

export type * from './api/activity.ts';
export type * from './api/background.ts';
export type * from './api/browsing.ts';
export type { Core } from './api/core.ts';
export type * from './api/platform.ts';
export type * from './api/tab.ts';
export type { Backup, Reader, Storage, Writer } from './store/storage.ts';
export { memoryStorage } from './store/storage.ts';

export declare function createTab(options: TabOptions): Tab;
export declare function createBrowsing(options: BrowsingOptions): Browsing;
export declare function createBackground(options: BackgroundOptions): Background;
