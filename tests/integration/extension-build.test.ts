import { readFileSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import sharp from 'sharp';
import { describe, expect, it } from 'vitest';
import { writeConfig } from '../../server/config.ts';
import { blindtab } from '../support/cli.ts';
import { tempDir } from '../support/folders.ts';

const TRUSTEES = [
  { name: 'Library <North> & Co', key: '11'.repeat(32) },
  { name: 'Readers’ Union', key: '22'.repeat(32) },
];

async function operator(config = {}) {
  const dir = tempDir();
  const publicUrl = 'https://ads.example.org:8443';
  await writeConfig(dir, {
    version: 1,
    name: 'Harbour Tab',
    publicUrl,
    trustees: TRUSTEES,
    ...config,
  });
  const run = (...args) => blindtab(['extension', 'build', '--json', ...args], { cwd: dir });
  async function build(...args) {
    const { status, stdout, stderr } = await run(...args);
    expect(status, stderr).toBe(0);
    const written = JSON.parse(stdout);
    const [chrome, firefox] = written.packages.map(({ zip }) => {
      const bytes = readFileSync(join(dir, zip));
      const files = unzipSync(bytes);
      const text = (path) => strFromU8(files[path]);
      return { bytes, files, text, json: (path) => JSON.parse(text(path)) };
    });
    return { written, chrome, firefox };
  }
  return { dir, run, build };
}

/** The text of a script and of every script that it can import. */
function reachable({ text }, entry) {
  const paths = new Set([entry]);
  for (const path of paths) {
    for (const [, target] of text(path).matchAll(/(?:from|import\(?)\s*["`](\.[^"`]+\.js)["`]/g)) {
      paths.add(posix.join(posix.dirname(path), target));
    }
  }
  return [...paths].map(text).join('\n');
}

describe('blindtab extension build', () => {
  it('pins the network in two packages of under 2 MB, with icons, a notice and the source', async () => {
    const { dir, build } = await operator();
    const { written, chrome, firefox } = await build();
    for (const { files, json, text } of [chrome, firefox]) {
      expect(Object.values(files).reduce((sum, { length }) => sum + length, 0)).toBeLessThan(2e6);
      expect(json('network.json').pins).toMatchObject({
        server: 'https://ads.example.org:8443',
        trustees: TRUSTEES,
        floors: { minBatch: 1024, viewSigma: 32 },
      });
      const manifest = json('manifest.json');
      expect(manifest).toMatchObject({
        name: 'Harbour Tab',
        host_permissions: ['https://ads.example.org/*'],
        optional_permissions: ['history'],
      });
      expect(manifest).not.toHaveProperty('web_accessible_resources');
      for (const [size, path] of Object.entries(manifest.icons)) {
        expect((await sharp(files[path]).metadata()).width).toBe(Number(size));
      }
      expect(text('privacy.html')).toContain('Library &#60;North&#62; &#38; Co');
      expect(text('privacy.html')).toBe(readFileSync(join(dir, written.notice), 'utf8'));
    }
    const source = Object.keys(unzipSync(readFileSync(join(dir, written.source))));
    expect(source).toEqual(
      expect.arrayContaining([
        'package-lock.json',
        'wasm-core/Cargo.lock',
        'extension/newtab.html',
      ]),
    );
    expect(source.filter((path) => /^dist\/|target\/|node_modules/.test(path))).toEqual([]);

    // The new tab shares its thread with Firefox's event page, and with nothing else.
    expect(reachable(firefox, 'worker.js')).toContain('WebAssembly');
    expect(reachable(firefox, 'newtab.js')).toContain('Sponsored');
    for (const entry of ['newtab.js', 'options.js', 'event-page.js']) {
      expect(reachable(firefox, entry)).not.toContain('WebAssembly');
    }
  });

  it('makes a contextual build that cannot ask for history', async () => {
    const { build } = await operator();
    const { chrome, firefox } = await build('--targeting', 'contextual');
    for (const { text, files } of [chrome, firefox]) {
      expect(text('manifest.json')).not.toMatch(/history|browsingActivity/);
      expect(text('privacy.html')).toContain('No profile.');
      expect(files).not.toHaveProperty(['hosts.json']);
    }
  });

  it('gives a reviewer the same bytes from a package’s own network.json', async () => {
    const { dir, build } = await operator();
    const icon = join(dir, 'icon.png');
    await sharp({ create: { width: 90, height: 60, channels: 3, background: 'red' } }).toFile(icon);
    const flags = ['--icon', icon, '--release', '2.10', '--gecko-id', 'tab@example.org'];
    const { firefox } = await build('--name', 'Other Tab', ...flags);
    expect(firefox.json('manifest.json')).toMatchObject({ name: 'Other Tab', version: '2.10' });
    expect((await sharp(firefox.files['icons/48.png']).stats()).channels[0].max).toBe(255);

    writeFileSync(join(dir, 'network.json'), firefox.text('network.json'));
    const rebuilt = await build('--dir', 'nowhere', '--pins', 'network.json', ...flags);
    expect(rebuilt.firefox.bytes.equals(firefox.bytes)).toBe(true);
  });

  it('refuses what would make a broken or unsafe package', async () => {
    const { run } = await operator();
    const refusals = [
      [['--server', 'http://ads.example.org'], 1, 'must be an https origin'],
      [['--server', 'https://ads.example.org/v1'], 1, 'with no path'],
      [['--icon', 'blindtab.json'], 1, 'the icon is not'],
      [['--release', '1.02'], 2, 'one to four numbers'],
    ];
    for (const [args, status, message] of refusals) {
      expect(await run(...args)).toMatchObject({
        status,
        stderr: expect.stringContaining(message),
      });
    }
    const alone = await (await operator({ trustees: [] })).run();
    expect(alone).toMatchObject({ status: 1, stderr: expect.stringContaining('no trustee') });
  });
});
