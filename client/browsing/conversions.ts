// A conversion is a page of the landing site, within 30 days of a click. The last click wins, once.
import { getDomain } from 'tldts';
import { openLeads, recordEvent } from '../events.ts';
import { LEADS, type Lead } from '../store/counting.ts';
import { save } from '../store/record.ts';
import type { Writer } from '../store/storage.ts';

/** `claims` says whether the page is a conversion for that click. True if one was counted. */
export async function convert(
  writer: Writer,
  url: URL,
  at: number,
  claims: (lead: Lead) => boolean,
): Promise<boolean> {
  const leads = await openLeads(writer, at);
  const rivals = leads.filter(
    (lead) => lead.at <= at && siteOf(lead.host) === siteOf(url.hostname) && claims(lead),
  );
  const winner = rivals.at(-1);
  if (!winner) return false;

  // The losers go too, or a reload of the same page would credit each in turn. So do the clicks
  // that this page's tag could claim, when its address has just been counted.
  const spent = (lead: Lead): boolean => lead.at <= at && siteOf(lead.host) === siteOf(winner.host);
  const left = leads.filter((lead) => !spent(lead));
  save(writer, LEADS, left);
  const { campaign, label } = winner;
  await recordEvent(writer, campaign, { at, label, kind: 'conversion', reason: 'none' });
  return true;
}

function siteOf(host: string): string {
  return getDomain(host, { allowPrivateDomains: true }) ?? host;
}

/** A pattern is a path, or an address with or without its scheme. It need not spell the query. */
export function matchesUrl(pattern: string, url: URL): boolean {
  const glob = pattern.replace(/^https?:\/\//, '');
  const bare = url.host.replace(/^www\./, '');
  const hosts = glob.startsWith('/') ? [''] : [bare, `www.${bare}`];
  const path = url.pathname;
  const rests = [path, path.replace(/\/$/, ''), path + url.search, path + url.search + url.hash];
  return hosts.some((host) => rests.some((rest) => matchesGlob(glob, host + rest)));
}

/** With no regular expression, so that no advertiser's pattern can take long. */
function matchesGlob(glob: string, text: string): boolean {
  const [head = '', ...middle] = glob.split('*');
  const tail = middle.pop();
  if (tail === undefined) return text === head;
  if (!text.startsWith(head)) return false;
  let from = head.length;
  for (const part of middle) {
    const found = text.indexOf(part, from);
    if (found < 0) return false;
    from = found + part.length;
  }
  return text.length - tail.length >= from && text.endsWith(tail);
}
