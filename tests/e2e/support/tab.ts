// A tab in either browser. Input is real and trusted, and every step waits for its condition.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Key, RawTab } from './driver.ts';

const PATIENCE_MS = 60_000;

/** The first truthy value of `probe`. A probe that throws, as during a navigation, is repeated. */
export async function until<T>(what: string, probe: () => T): Promise<NonNullable<Awaited<T>>> {
  const deadline = Date.now() + PATIENCE_MS;
  let cause: unknown;
  for (let pause = 20; Date.now() < deadline; pause = Math.min(1.5 * pause, 200)) {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    await sleep(pause);
  }
  throw new Error(`gave up waiting for ${what}`, { cause });
}

export class Tab {
  readonly raw: RawTab;

  constructor(raw: RawTab) {
    this.raw = raw;
  }

  /** Runs a function in the page. It sees only its arguments; they and its result are JSON. */
  async evaluate<Args extends unknown[], T>(body: (...args: Args) => T, ...args: Args) {
    const call = `(${body})(...${JSON.stringify(args)})`;
    // Under tsx, a function's text calls `__name` on each function inside it.
    const json = await this.raw.run(
      `(async (__name) => JSON.stringify({ value: await ${call} }))((inner) => inner)`,
    );
    return JSON.parse(json).value as Awaited<T>;
  }

  url() {
    return this.evaluate(() => location.href);
  }

  /** The text of each element that matches, now. */
  texts(selector: string) {
    return this.evaluate((css) => {
      // biome-ignore lint/performance/useDomNodeTextContent: tests read what a person would see
      return [...document.querySelectorAll<HTMLElement>(css)].map((node) => node.innerText);
    }, selector);
  }

  /** Waits for an element, or for one whose text matches, and returns its text. */
  async text(selector: string, pattern: RegExp | string = '') {
    let seen: string[] = [];
    const matches = (text: string) =>
      typeof pattern === 'string' ? text.includes(pattern) : pattern.test(text);
    await until(`${selector} ${pattern}`, async () => {
      seen = await this.texts(selector);
      return seen.some(matches);
    }).catch(async (error) => {
      const page = await this.texts('body').catch(() => '');
      throw new Error(`${error.message}; the page says:\n${page}`, { cause: error.cause });
    });
    return seen.find(matches) ?? '';
  }

  async gone(selector: string) {
    await until(`${selector} to go`, async () => (await this.texts(selector)).length === 0);
  }

  /** Clicks the middle of an element, once it is still and nothing covers it. */
  async click(selector: string, { button = 'left' as 'left' | 'middle', count = 1 } = {}) {
    await this.raw.bringToFront();
    const point = await until(`${selector} to be clickable`, () =>
      this.evaluate(async (css) => {
        const found = document.querySelector<HTMLInputElement>(css);
        // A visually hidden control is worked through its label.
        const target = found?.matches('label > .unseen') ? found.parentElement : found;
        if (!target || found?.disabled) return null;
        const middle = () => {
          const { x, y, width, height } = target.getBoundingClientRect();
          return { x: x + width / 2, y: y + height / 2 };
        };
        target.scrollIntoView({ block: 'center' });
        const before = middle();
        await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
        const { x, y } = middle();
        const still = x === before.x && y === before.y;
        return still && target.contains(document.elementFromPoint(x, y)) ? before : null;
      }, selector),
    );
    await this.raw.click(point.x, point.y, button, count);
  }

  /** Replaces a field's text by typing. */
  async fill(selector: string, text: string) {
    await this.click(selector);
    await this.evaluate((css) => document.querySelector<HTMLInputElement>(css)?.select(), selector);
    await this.raw.type(text);
  }

  press(key: Key) {
    return this.raw.press(key);
  }

  /** Resolves once the page is a new document. */
  async reload() {
    const born = () => this.evaluate(() => performance.timeOrigin);
    const before = await born();
    await this.evaluate(() => void setTimeout(() => location.reload()));
    await until('the reload', async () => (await born()) !== before);
  }

  back() {
    return this.evaluate(() => void setTimeout(() => history.back()));
  }

  /** What axe finds serious or critical, one line each. */
  async accessibilityFaults(): Promise<string[]> {
    const axe = createRequire(import.meta.url).resolve('axe-core/axe.min.js');
    if (!(await this.evaluate(() => 'axe' in window))) {
      await this.raw.run(`(() => { ${readFileSync(axe, 'utf8')}\n; return ''; })()`);
    }
    return this.evaluate(async () => {
      await Promise.allSettled(
        document
          .getAnimations()
          .filter(({ effect }) => effect?.getTiming().iterations === 1)
          .map(({ finished }) => finished),
      );
      const { axe } = window as unknown as { axe: typeof import('axe-core') };
      const { violations } = await axe.run({ resultTypes: ['violations'], preload: false });
      return violations
        .filter(({ impact }) => impact === 'serious' || impact === 'critical')
        .flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
    });
  }

  close() {
    return this.raw.close();
  }
}
