// Runs on sites that the person has allowed, in a world that the page's scripts cannot reach.
// It only reads, and acts alike whether or not an ad was clicked, so a page cannot tell it is there.

declare const chrome: { runtime: { sendMessage(message: unknown): Promise<unknown> } };

// A block, because every content script of an extension shares one global scope.
{
  let reported: Element | null = null;
  const look = (): void => {
    const tag = document.querySelector<HTMLMetaElement>('meta[name="blindtab-conversion"]');
    if (!tag || tag === reported) return;
    reported = tag;
    chrome.runtime.sendMessage({ tag: tag.content.slice(0, 100) }).catch(() => undefined);
  };
  look();
  // A single-page shop adds its tag after the purchase.
  if (document.head) new MutationObserver(look).observe(document.head, { childList: true });
}
