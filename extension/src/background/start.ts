// The background's listeners. A browser wakes it only for those added as soon as it starts.
import browser, { type Runtime } from 'webextension-polyfill';
import { openDevice } from '../platform/device.ts';
import { type Call, type Commands, type Reply, toReply } from '../platform/messages.ts';
import { releaseHistory } from '../platform/permissions.ts';
import { removePicture } from '../platform/picture.ts';
import type { Engine } from './engine.ts';
import { learnPast, watchHistory, withBrowsing } from './history.ts';
import { ALARM, createScheduler, exclusively } from './scheduler.ts';
import { syncTagReader } from './tags.ts';

export function startBackground(engine: Engine): void {
  const { tick, ...tasks } = createScheduler(engine);
  const commands: Commands = {
    ...tasks,
    async sync(options) {
      await syncTagReader();
      if (options.learnPast) await learnPast();
      await tick();
    },
    searched: (query) => withBrowsing((browsing) => browsing.searched(query)),
    erase,
  };
  const sync = (): void => void commands.sync({ learnPast: false });

  browser.runtime.onInstalled.addListener(({ reason }) => void onInstalled(reason).then(sync));
  browser.runtime.onStartup.addListener(sync);
  browser.alarms.onAlarm.addListener(() => void tick());
  browser.runtime.onMessage.addListener((message: unknown, sender: Runtime.MessageSender) =>
    onMessage(commands, message, sender),
  );
  browser.permissions.onAdded.addListener(() => {
    watchHistory();
    void syncTagReader();
  });
  browser.permissions.onRemoved.addListener(({ permissions }) => {
    if (permissions?.includes('history')) void stopLearning();
    void syncTagReader();
  });
  watchHistory();

  // Disabling an extension drops its alarms, and no event says that it is enabled again.
  void browser.alarms.get(ALARM).then((alarm) => alarm ?? sync());
}

async function onInstalled(reason: string): Promise<void> {
  if (reason !== 'install') return;
  const { tab } = await openDevice();
  if ((await tab.status()).consent === 'unasked') await browser.runtime.openOptionsPage();
}

/** Commands come from the extension's own pages. A site's content script can only report a tag. */
function onMessage(
  commands: Commands,
  message: unknown,
  { url, tab }: Runtime.MessageSender,
): Promise<Reply> {
  return toReply(async () => {
    if (url?.startsWith(browser.runtime.getURL(''))) {
      const { name, args } = message as Call;
      return Reflect.apply(commands[name as keyof Commands], commands, args);
    }
    const { tag } = message as { tag?: unknown };
    if (!url || typeof tag !== 'string' || tab?.incognito) return;
    await withBrowsing((browsing) => browsing.sawConversionTag(url, tag));
  });
}

async function stopLearning(): Promise<void> {
  const { tab } = await openDevice();
  // Without the permission, the extension would not hear that history was cleared.
  if ((await tab.settings()).learnFromHistory) {
    await tab.updateSettings({ learnFromHistory: false });
  }
}

async function erase(): Promise<void> {
  // At once, which stops a task that is under way, and again after that task has ended.
  await wipe();
  await exclusively(wipe);
}

async function wipe(): Promise<void> {
  await (await openDevice()).tab.erase();
  await removePicture();
  await browser.storage.local.clear();
  await browser.alarms.clearAll();
  await syncTagReader();
  await releaseHistory();
}
