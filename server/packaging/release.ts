// An operator's packages: what to upload to each store, and what a store asks for beside them.
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal } from '../../protocol/errors.ts';
import type { ExtensionBuild } from '../../protocol/extension.ts';
import { assemble } from './assemble.ts';
import { writeTree, zip } from './files.ts';
import { BROWSERS, type BrowserName, type Release } from './manifest.ts';
import { privacyNotice } from './notice.ts';
import { readCompiled, SOURCE_ARCHIVE } from './paths.ts';

export interface Written {
  build: ExtensionBuild;
  packages: { browser: BrowserName; zip: string; bytes: number; unpacked: string }[];
  notice: string;
  source: string;
}

/** Writes into a folder of `out` that is named for the targeting, so both builds can share `out`. */
export async function writeRelease(
  out: string,
  release: Release,
  icon?: Uint8Array,
): Promise<Written> {
  const { build, version } = release;
  const compiled = await readCompiled().catch(() => {
    throw new Refusal('not_found', 'the extension is not compiled; run `npm run build`');
  });
  const assembled = await Promise.all(
    BROWSERS.map(async (browser) => ({
      browser,
      files: await assemble(compiled, browser, release, icon),
    })),
  );

  const dir = join(out, `${build.targeting}-${version}`);
  await mkdir(dir, { recursive: true }).catch(({ code }: NodeJS.ErrnoException) => {
    throw new Refusal('bad_request', `cannot make the folder ${dir} (${code})`);
  });
  const written: Written = {
    build,
    packages: [],
    notice: join(dir, 'privacy.html'),
    source: join(dir, 'source.zip'),
  };
  for (const { browser, files } of assembled) {
    const unpacked = join(dir, browser);
    const bytes = zip(files);
    await writeTree(unpacked, files);
    await writeFile(`${unpacked}.zip`, bytes);
    written.packages.push({ browser, zip: `${unpacked}.zip`, bytes: bytes.length, unpacked });
  }
  await writeFile(written.notice, privacyNotice(build));
  await copyFile(SOURCE_ARCHIVE, written.source);
  return written;
}
