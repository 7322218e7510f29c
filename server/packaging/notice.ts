// The privacy notice of one build: a page in the package, which the operator also publishes.
import type { ExtensionBuild } from '../../protocol/extension.ts';
import { privacyPromise } from '../../protocol/promise.ts';

const STYLE = `
  :root { color-scheme: light dark; font: 16px/1.6 Inter, system-ui, sans-serif; }
  body { max-width: 42rem; margin: 0 auto; padding: 3rem 1.5rem; overflow-wrap: anywhere;
    background: light-dark(#f6f5f9, #14141d); color: light-dark(#1d1b2e, #ecebf5); }
  h1 { line-height: 1.2; letter-spacing: -0.02em; }
  h2 { margin: 2rem 0 0.5rem; font-size: 1.15rem; }
  li { margin: 0.35rem 0; }`;

/** A heading, then paragraphs and lists. */
type Section = [string, ...(string | string[])[]];

export function privacyNotice(build: ExtensionBuild): string {
  const title = escapeHtml(`${build.name}: privacy notice`);
  const body = sections(build).flatMap(([heading, ...parts]) => [
    `<h2>${escapeHtml(heading)}</h2>`,
    ...parts.map((part) =>
      typeof part === 'string'
        ? `<p>${escapeHtml(part)}</p>`
        : `<ul>${part.map((item) => `<li>${escapeHtml(item)}</li>`).join('')}</ul>`,
    ),
  ]);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}</style>
<main>
<h1>${title}</h1>
${body.join('\n')}
</main>
</html>
`;
}

function sections({ server, targeting, pins }: ExtensionBuild): Section[] {
  return [
    [
      'Until you say yes to ads',
      'The extension contacts nobody. It never runs in private windows. What you type in the search box goes to your browser’s own search engine.',
    ],
    [
      'What stays on your device',
      [
        'Your links, your picture and your settings.',
        targeting === 'learned'
          ? 'The topics that you tick and, if you allow access to history, the topics of sites that you visit and your searches of the last 7 days. Health, religion, politics, sexuality, hardship and children are never learned.'
          : 'No profile. Ads are chosen by country, language and time of day alone.',
        'The ads that you saw and clicked, and a log of every request that the extension made.',
      ],
    ],
    [
      'What is sent, once you say yes',
      `Every request goes to ${server}, which sees your network address and the time. No request carries a cookie.`,
      [
        'A random device key, to enrol and to collect anonymous day passes. No other request carries it.',
        'Requests for the list of ads, which is the same for everyone in your edition.',
        'Requests for the ads themselves, made so that the server cannot tell which ones you want.',
        'One encrypted ballot a day, of fixed size, even if you saw nothing. It counts views, clicks and purchases for each ad, and whether an interest or a search picked it. Only its day, your edition, your language and your country are readable. You can withhold the country.',
      ],
    ],
    [
      'Who can read a ballot',
      'Ballots are added up while encrypted. It takes all of these trustees together to open a sum:',
      pins?.trustees.map(({ name, key }) => `${name} (key ${key})`) ?? [
        'The trustees of the demo on this computer, made anew each time it starts.',
      ],
      privacyPromise(pins),
    ],
    [
      'What an advertiser learns',
      'Advertisers get totals. If you click an ad, your browser opens the advertiser’s site with no referrer and no identifier from the extension. The site then sees you like any visitor, and can infer that you matched the ad’s targeting.',
      'If you allow it, the extension notices a purchase on that site within 30 days of your click, and counts it in a ballot. The site is told nothing.',
    ],
    [
      'Your choices',
      'In Settings you can pause ads, turn them off, export your settings, or erase everything. Turning ads off erases your profile and whatever was waiting to be sent. A ballot that was already counted cannot be taken out of a total.',
    ],
  ];
}

function escapeHtml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
