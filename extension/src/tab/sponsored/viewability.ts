// A view is half the card on screen, in the foreground tab, for one second without a break.

const SHARE = 0.5;
const DURATION_MS = 1000;

/** Calls `onView` at most once. Returns a function that stops watching. */
export function watchForView(card: Element, onView: () => void): () => void {
  let onScreen = false;
  let timer: number | undefined;

  const update = (): void => {
    // Not `hasFocus()`: on a new tab, the address bar has the focus.
    if (onScreen && document.visibilityState === 'visible') {
      timer ??= window.setTimeout(() => {
        stop();
        onView();
      }, DURATION_MS);
    } else {
      clearTimeout(timer);
      timer = undefined;
    }
  };
  const observer = new IntersectionObserver(
    (entries) => {
      onScreen = (entries.at(-1)?.intersectionRatio ?? 0) >= SHARE;
      update();
    },
    { threshold: SHARE },
  );
  const stop = (): void => {
    clearTimeout(timer);
    observer.disconnect();
    document.removeEventListener('visibilitychange', update);
  };

  observer.observe(card);
  document.addEventListener('visibilitychange', update);
  return stop;
}
