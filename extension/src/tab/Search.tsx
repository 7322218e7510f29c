import { Search as SearchIcon } from 'lucide-preact';
import type { JSX } from 'preact';
import browser from 'webextension-polyfill';
import { ask } from '../platform/ask.ts';

/** It never takes the focus, which stays in the address bar, and it fetches no suggestions. */
export function Search(): JSX.Element {
  const submit = async (form: HTMLFormElement): Promise<void> => {
    const text = String(new FormData(form).get('query')).trim();
    if (!text) return;
    // The background outlives this page, and keeps the words only if the person has allowed that.
    ask('searched', text).catch(() => undefined);
    await browser.search.query({ text, disposition: 'CURRENT_TAB' });
  };
  return (
    <search>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void submit(event.currentTarget);
        }}
      >
        <SearchIcon size={19} />
        <input
          type="search"
          name="query"
          aria-label="Search the web"
          placeholder="Search the web"
          autocomplete="off"
        />
      </form>
    </search>
  );
}
