import { Command, InvalidArgumentError, Option } from 'commander';
import { readInputFile } from '../../host/files.ts';
import { printJson } from '../../host/process.ts';
import { Refusal } from '../../protocol/errors.ts';
import { ExtensionBuild, TargetingMode } from '../../protocol/extension.ts';
import { Pins } from '../../protocol/network.ts';
import { parse, parseJson } from '../../protocol/parse.ts';
import { configPath, readConfig } from '../config.ts';
import { packageVersion } from '../packaging/paths.ts';
import { type Written, writeRelease } from '../packaging/release.ts';
import { pinsOf } from '../pins.ts';
import { dirOption, jsonOption } from './options.ts';

const MAX_ICON_BYTES = 5 * 2 ** 20;
const MAX_PINS_BYTES = 2 ** 16;

interface Options {
  dir: string;
  out: string;
  targeting: TargetingMode;
  name?: string;
  server?: string;
  pins?: string;
  icon?: string;
  release?: string;
  geckoId?: string;
  json?: boolean;
}

export function extensionCommand(): Command {
  const command = new Command('extension').description('package the browser extension');
  command
    .command('build')
    .description("make Chrome and Firefox packages that pin this network's server and trustees")
    .addOption(dirOption())
    .option('--out <path>', 'the folder to write into', 'extension-packages')
    .addOption(
      new Option('--targeting <mode>', 'contextual keeps no profile and never asks for history')
        .choices(TargetingMode.options)
        .default('learned'),
    )
    .option('--name <text>', "the extension's name (default: the network's)")
    .option('--server <origin>', 'where devices reach the server (default: publicUrl)')
    .option('--pins <file>', "take the network from another package's network.json, not from --dir")
    .option('--icon <file>', 'a square PNG, JPEG, WebP or SVG')
    .option('--release <version>', "the extension's version (default: Blindtab's)", storeVersion)
    .option('--gecko-id <id>', "Firefox's id for it (default: TARGETING@HOST)", addonId)
    .addOption(jsonOption())
    .action(async (options: Options) => {
      const written = await build(options);
      if (options.json) printJson(written);
      else report(written);
    });
  return command;
}

async function build(options: Options): Promise<Written> {
  const { targeting, icon } = options;
  const pins = await readPins(options);
  const release = {
    build: { version: 1, name: pins.name, server: pins.server, targeting, pins } as const,
    version: options.release ?? (await packageVersion()),
    geckoId: options.geckoId ?? `${targeting}@${new URL(pins.server).hostname}`,
  };
  const picture = icon === undefined ? undefined : await readInputFile(icon, MAX_ICON_BYTES);
  return writeRelease(options.out, release, picture);
}

async function readPins(options: Options): Promise<Pins> {
  const pins = options.pins ? await packagedPins(options.pins) : await networkPins(options);
  const server = secureOrigin(options.server ?? pins.server);
  return parse(
    Pins,
    { ...pins, name: options.name ?? pins.name, server },
    'the build',
    'bad_config',
  );
}

async function networkPins({ dir, server }: Options): Promise<Pins> {
  const config = await readConfig(dir);
  if (config.trustees.length === 0) {
    throw new Refusal('bad_config', `${configPath(dir)} lists no trustee to pin; add them first`);
  }
  const address = server ?? config.publicUrl;
  if (!address) {
    throw new Refusal('bad_config', `give --server, or set publicUrl in ${configPath(dir)}`);
  }
  return pinsOf(config, address);
}

async function packagedPins(path: string): Promise<Pins> {
  const bytes = await readInputFile(path, MAX_PINS_BYTES);
  const { pins } = parseJson(ExtensionBuild, bytes, path, 'bad_config');
  if (!pins) throw new Refusal('bad_config', `${path} is from the demo build, which pins nothing`);
  return pins;
}

/** Tokens travel in the clear without TLS, so plain HTTP is for this machine alone. */
function secureOrigin(address: string): string {
  const url = URL.canParse(address) ? new URL(address) : null;
  const local = url?.protocol === 'http:' && ['127.0.0.1', 'localhost'].includes(url.hostname);
  // The host goes into a match pattern and a content security policy, so it must be a plain name.
  const plain = url && url.href === `${url.origin}/` && /^[a-z0-9.-]+$/.test(url.hostname);
  if (plain && (local || url.protocol === 'https:')) return url.origin;
  throw new Refusal(
    'bad_config',
    `the server must be an https origin with no path, such as https://ads.example.org, not "${address}"`,
  );
}

function storeVersion(text: string): string {
  const parts = text.split('.');
  const sound = parts.every((part) => /^(0|[1-9]\d*)$/.test(part) && Number(part) < 2 ** 16);
  if (sound && parts.length <= 4 && /[1-9]/.test(text)) return text;
  throw new InvalidArgumentError('It needs one to four numbers under 65536, such as 1.2.0.');
}

function addonId(text: string): string {
  if (/^[\w.-]+@[\w.-]+$/.test(text) && text.length <= 80) return text;
  throw new InvalidArgumentError('It needs the form name@example.org, in at most 80 characters.');
}

function report({ build, packages, notice, source }: Written): void {
  console.log(`${build.name} (${build.targeting}) for ${build.server}, pinned to:`);
  for (const { name, key } of build.pins?.trustees ?? []) console.log(`  ${key}  ${name}`);
  console.log();
  for (const { zip, bytes } of packages) console.log(`${zip} (${Math.round(bytes / 1000)} kB)`);
  console.log(`${notice} (publish it, and give the stores its address)`);
  console.log(`${source} (for Mozilla's reviewers)`);
  if (build.targeting === 'learned') {
    console.log(
      '\nThe Chrome Web Store forbids interest-based ads. For it, use --targeting contextual.',
    );
  }
}
