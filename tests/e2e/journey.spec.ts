// From consent to the decrypted report, with every request on the record.
import { createHash } from 'node:crypto';
import { toBase64 } from '../../protocol/bytes.ts';
import { ROUTES } from '../../protocol/routes.ts';
import { ADS, SHOP } from './support/catalog.ts';
import { INSTALL_UUID } from './support/firefox.ts';
import { BETWEEN_ADS_MS, expect, headlineOf, SERVER, test } from './support/fixtures.ts';
import { forwardTo, type Recorded } from './support/proxy.ts';

const SIGNED_ROUTES: string[] = [ROUTES.devices, ROUTES.tokens];

/** Every header that a request may have. None of them can differ between two installs. */
const PLAIN_HEADER =
  /^(host|(proxy-)?connection|content-length|user-agent|accept(-encoding|-language)?|origin|pragma|cache-control|priority|sec-(fetch|ch-ua).*)$/;

function wire({ url, headers, body }: Recorded) {
  return Buffer.concat([Buffer.from(url.href + JSON.stringify(headers)), body]);
}

/** Bytes as they could travel: raw, in hex and in base64. */
function spellings(bytes: Buffer) {
  return [bytes, Buffer.from(bytes.toString('hex')), Buffer.from(toBase64(bytes).slice(0, -4))];
}

test('an ad goes from PIR through a view and a click to exactly those counts in the report', async ({
  person,
  install,
  network,
}) => {
  const welcome = await person.consent(['food']);
  await welcome.text('.holdup', 'Getting your first ads');
  const first = await install.newTab();
  await first.text('.holdup', 'Getting your first ads');
  await install.idle();

  await test.step('after the PIR fetch, the waiting tab shows the ad that fits', async () => {
    const forward = forwardTo(network.url);
    let meanwhile: string[] = [];
    install.browser.proxy.sites.set(SERVER, async (request) => {
      if (request.url.pathname === ROUTES.creatives) {
        const tab = await install.newTab({ active: false });
        meanwhile = await tab.texts('.sponsored');
        await tab.close();
      }
      return forward(request);
    });
    await install.ask('fetchNow');
    // A tab that looks while the request is on its way must wait too, not give up on an ad.
    expect(meanwhile).toEqual([expect.stringContaining('Getting your first ads')]);
    await first.text('.card', ADS.coffee.headline);
    expect(await first.texts('.card .label, .card .advertiser, .card .domain')).toEqual([
      ADS.coffee.advertiser,
      '127.0.0.1',
      'Sponsored',
    ]);
    await expect.poll(install.queue).toEqual(['view']);
    expect(await first.evaluate(() => document.images[0]?.naturalWidth)).toBe(320);
  });

  await test.step('opening a tab and viewing its ad sends nothing; a click goes straight to the shop', async () => {
    await install.idle();
    const before = install.requests().length;
    await person.skip(BETWEEN_ADS_MS);
    const second = await person.view();
    expect(await headlineOf(second)).toBe(ADS.coffee.headline);
    await second.click('.card > a');
    await second.text('h1', 'The shop');
    await install.idle();
    const added = install.requests().slice(before);
    expect(added.map(({ url }) => url.href)).toEqual([`${SHOP}/coffee`]);
    expect(added[0]?.headers).not.toHaveProperty('referer');
  });

  const activity = await install.options('activity');
  await test.step('one ballot leaves, and the trustees open it', async () => {
    await activity.click('.send-now button');
    await activity.text('.send-now', 'The server has signed a receipt');
    // The reason is one flag for each ad in a ballot, however many views it has.
    expect(await person.report()).toEqual({
      coffee: { views: 2, firstViews: 1, clicks: 1, firstClicks: 1, byInterest: 1 },
    });
    await activity.click('.send-now button');
    await activity.text('.send-now', 'Today’s ballot has already left');
  });

  const sent = install.requests().filter(({ url }) => url.origin === SERVER);
  const posts = sent.filter(({ method }) => method === 'POST');
  expect(posts.map(({ url }) => url.pathname)).toEqual([
    ROUTES.devices,
    ROUTES.tokens,
    ROUTES.creatives,
    ROUTES.ballots,
  ]);

  await test.step('Activity shows the ballot in words, beside the very bytes that left', async () => {
    const { body } = posts.at(-1) as Recorded;
    const shown = await activity.text('.ballot', 'Receipt checked');
    expect(shown).toContain(
      '2 views (with your first), 1 click (your first), picked by an interest',
    );
    expect(shown).toContain(createHash('sha256').update(body).digest('hex'));
    expect(shown).toContain(`${body.length.toLocaleString('en')} bytes`);
    const excerpt = (await activity.text('.sealed code')).replace(/[^0-9a-f]/g, '');
    expect(excerpt).toHaveLength(192);
    expect(body.toString('hex')).toContain(excerpt);

    await activity.click('#requests .more');
    const listed = sent.filter(({ url }) => url.pathname !== ROUTES.demo).reverse();
    await expect
      .poll(() => activity.texts('#requests code'))
      .toEqual(listed.map(({ method, url }) => `${method} ${url.pathname}`));
    await activity.click('[name=check]');
    await activity.text('.ballot', 'The trustees signed for it');
  });

  await test.step('no request names an ad, a topic or the install', async () => {
    const ids = (await network.totals()).flatMap(({ ad }) => spellings(Buffer.from(ad, 'hex')));
    expect(ids.length).toBeGreaterThan(0);
    const { host } = new URL(install.browser.extensionUrl(''));
    const words = ['food/', 'coffee', ADS.coffee.headline, INSTALL_UUID].map((word) =>
      Buffer.from(word),
    );
    for (const request of sent) {
      const { url, headers } = request;
      expect([...ids, ...words].filter((name) => wire(request).includes(name))).toEqual([]);
      expect(Object.keys(headers).filter((name) => !PLAIN_HEADER.test(name))).toEqual([]);
      expect(url.search).toBe('');
      expect(headers['accept-language']).toBe('*');
      // Chromium's origin is the extension's id, which all installs from a store share.
      const shared = install.browser.name === 'chromium' ? [`chrome-extension://${host}`] : [];
      expect([undefined, 'null', ...shared]).toContain(headers.origin);
    }
  });

  await test.step('nothing of the two signed requests, or of the reply, is in any other', async () => {
    const signed = sent.filter(({ url }) => SIGNED_ROUTES.includes(url.pathname));
    const [enrolment, tokens] = signed.map(({ body }) => JSON.parse(body.toString()));
    const { device, request } = JSON.parse(tokens.body);
    expect(JSON.parse(enrolment.body).device).toBe(device);
    const signatures = [enrolment, tokens].map(({ signatures }) => signatures[0].signature);
    const { reply } = JSON.parse(String(signed[1]?.reply?.body));
    const secrets = [
      ...[device, ...signatures].map((text) => Buffer.from(text, 'hex')),
      ...[request, reply].map((text) => Buffer.from(text, 'base64')),
    ];
    const pieces = secrets.flatMap((bytes) =>
      Array.from({ length: bytes.length >> 4 }, (_, i) => bytes.subarray(16 * i, 16 * i + 16)),
    );
    const needles = pieces.flatMap(spellings);
    for (const other of sent.filter((candidate) => !signed.includes(candidate))) {
      const bytes = wire(other);
      expect(needles.filter((needle) => bytes.includes(needle))).toEqual([]);
    }
  });
});
