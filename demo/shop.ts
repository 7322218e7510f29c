// The made-up brands' own site, where a click lands and a purchase can be tried. It is a separate
// server, as an advertiser's would be: it has no script, sets no cookie and tells the network nothing.
import { answerProblems, createApp, type Listening, listen } from '../host/http.ts';
import { createLogger } from '../host/log.ts';
import { BRANDS, type Brand } from './brands/index.ts';

export function startShop(): Promise<Listening> {
  const app = createApp();
  app.use((_request, response, next) => {
    response.set('Content-Security-Policy', "default-src 'none'; style-src 'unsafe-inline'");
    next();
  });
  for (const brand of BRANDS) {
    app.get(`/${brand.slug}`, (_request, response) => response.send(offer(brand)));
    app.get(`/${brand.slug}/thanks`, (_request, response) => response.send(thanks(brand)));
  }
  answerProblems(app, createLogger('shop'));
  return listen(app, '127.0.0.1', 0);
}

function offer(brand: Brand): string {
  return page(
    brand,
    '',
    `<h1>${text(brand.headline)}</h1>
     <p>${text(brand.description)}</p>
     <a href="/${brand.slug}/thanks">${text(brand.action)}</a>`,
  );
}

function thanks(brand: Brand): string {
  return page(
    brand,
    '<meta name="blindtab-conversion" content="">',
    `<h1>Thank you</h1>
     <p>If you came from the ad, the extension has just counted a conversion on your device. It
     leaves inside your next ballot, and this shop will only ever see the total.</p>`,
  );
}

function page({ name, colour, svg }: Brand, head: string, body: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${text(name)}</title>
${head}
<style>
  :root { color-scheme: light dark; font: 17px/1.55 system-ui, sans-serif }
  body { max-width: 40rem; margin: 0 auto; padding: 2rem 1.25rem }
  header { font-size: 1.25rem; font-weight: 700; margin-bottom: 1.25rem }
  svg { display: block; width: 100%; height: auto; border-radius: 1rem }
  h1 { margin: 1.5rem 0 0; line-height: 1.15 }
  a { display: inline-block; padding: .7rem 1.5rem; border-radius: 2rem; font-weight: 600;
      background: ${colour}; color: #fff; text-decoration: none }
  footer { margin-top: 3rem; font-size: .85rem; opacity: .7 }
</style>
<header>${text(name)}</header>
<main><div aria-hidden="true">${svg}</div>${body}</main>
<footer>A made-up brand in the Blindtab demo. Nothing is for sale.</footer>
</html>`;
}

function text(value: string): string {
  return value.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
