// `toll gantry`: the operator adds and retires gantries, and each runs as a process of its own.

import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import { z } from 'zod';
import { readInputFile } from '../../../../host/files.ts';
import { createLogger } from '../../../../host/log.ts';
import { parsedBy } from '../../../../host/options.ts';
import { announce, untilStopped } from '../../../../host/process.ts';
import { printable } from '../../../../host/terminal.ts';
import { fromUtf8 } from '../../../../protocol/bytes.ts';
import { asRefusal, Refusal } from '../../../../protocol/errors.ts';
import { parseJson } from '../../../../protocol/parse.ts';
import { plural } from '../../../../protocol/plural.ts';
import { Name, type Position } from '../../../../protocol/toll/terms.ts';
import { jsonOption, type Shared, show, subcommand, wholeNumber } from '../../../cli/options.ts';
import { retireGantry } from '../../../store/toll/gantries.ts';
import { position, withToll } from './options.ts';
import {
  listenAtRoadside,
  makeGantryFolder,
  openRoadside,
  type Roadside,
  readReceiverToken,
} from './roadside.ts';

interface AddOptions extends Shared {
  at: Position;
  out: string;
  class?: string;
  server?: string;
}

interface RunOptions extends Shared {
  offline?: true;
  from?: string;
  host: string;
  port: number;
  syncEvery: number;
}

const GANTRY_PORT = 8480;
const MAX_FILE_BYTES = 256 * 2 ** 20;

export function addGantryCommands(toll: Command): void {
  const gantry = toll.command('gantry').description('add, run and retire gantries');

  subcommand(gantry, 'add', 'list a gantry, and make the folder that it runs from')
    .argument('<name>', 'lower-case letters, digits and hyphens', parsedBy(Name))
    .requiredOption('--at <lat,lon>', 'where it stands', position)
    .requiredOption('--out <folder>', 'for its key, to copy to the roadside')
    .option('--class <name>', 'its price class; by default the first')
    .option('--server <origin>', 'where it reaches the operator; by default publicUrl')
    .action((name: string, options: AddOptions) =>
      withToll(options.dir, async (toll) => {
        const { publicUrl, listen } = toll.context.config;
        const { server = publicUrl ?? `http://127.0.0.1:${listen.port}`, out } = options;
        const priceClass = options.class ?? toll.settings.classes[0]?.name ?? '';
        await makeGantryFolder(toll, { name, position: options.at, priceClass }, server, out);
        show(options.json, { name, priceClass, server, folder: out }, [
          `Added ${name}. Run it with \`blindtab toll gantry run --dir ${out}\`.`,
        ]);
      }),
    );

  subcommand(gantry, 'retire <name>', 'refuse its key from now on, and wait for it no more').action(
    (name: string, { dir, json }: Shared) =>
      withToll(dir, async ({ store }) => {
        if (!(await retireGantry(store, name))) {
          throw new Refusal('not_found', `there is no gantry named ${name}`);
        }
        show(json, { retired: name }, [`Retired ${name}.`]);
      }),
  );

  const roadsideCommand = (name: string, description: string): Command =>
    gantry
      .command(name)
      .description(description)
      .addOption(new Option('--dir <path>', "the gantry's folder").default('.'))
      .addOption(jsonOption());

  roadsideCommand('run', 'take passages from a camera and a receiver until stopped')
    .option('--offline', 'check tokens here, and upload only with `sync`')
    .option('--from <file>', 'take them from a file, one JSON object a line, and exit')
    .option('--host <address>', 'to listen on', '127.0.0.1')
    .option('--port <n>', 'to listen on', wholeNumber(0, 65_535), GANTRY_PORT)
    .option('--sync-every <seconds>', 'between uploads', wholeNumber(1, 86_400), 30)
    .action(async (options: RunOptions) => {
      const roadside = await openRoadside(options.dir, options.offline);
      const { from } = options;
      await (from ? readPassages(roadside, from, options) : serve(roadside, options)).finally(
        roadside.close,
      );
    });

  roadsideCommand('sync', 'fetch the keys, and upload what is waiting').action(
    async ({ dir, json }: Shared) => {
      const roadside = await openRoadside(dir);
      const sent = await roadside.gantry.sync().finally(roadside.close);
      show(json, sent, [
        `Uploaded ${plural(sent.sightings, 'sighting')} and ${plural(sent.suspects, 'case')}.`,
      ]);
    },
  );
}

async function serve(roadside: Roadside, options: RunOptions): Promise<void> {
  const { gantry } = roadside;
  const log = createLogger('gantry');
  if (!(await gantry.keyAt()) && options.offline) {
    log.warn('there is no key for this month, so no car is checked; run `toll gantry sync`');
  }
  const token = await readReceiverToken(options.dir);
  const server = await listenAtRoadside(roadside, { ...options, token, log });
  const stop = new AbortController();
  const stopped = untilStopped().then(() => stop.abort());
  announce(server.url);
  while (!options.offline && !stop.signal.aborted) {
    await gantry
      .sync()
      .catch((error: Error) => log.warn({ cause: error.message }, 'upload failed'));
    await sleep(1000 * options.syncEvery, null, stop).catch(() => null);
  }
  await stopped;
  await server.close();
}

/** A bad line is reported, and the rest are taken. Reading a file twice fines nobody twice. */
async function readPassages(roadside: Roadside, path: string, options: RunOptions): Promise<void> {
  await roadside.gantry.keyAt();
  const lines = fromUtf8(await readInputFile(path, MAX_FILE_BYTES)).split(/\r\n?|\n/);
  const outcomes: Record<string, number> = {};
  const errors: { line: number; message: string }[] = [];
  const Timed = z.looseObject({ time: z.number('a passage in a file needs its Unix time') });
  for (const [index, line] of lines.entries()) {
    if (line.trim() === '') continue;
    try {
      const outcome = await roadside.take(parseJson(Timed, line, 'the line'));
      outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
    } catch (error) {
      const refusal = asRefusal(error);
      if (!refusal) throw error;
      errors.push({ line: index + 1, message: refusal.message });
    }
  }
  show(options.json, { outcomes, errors }, [
    ...errors.map(({ line, message }) => printable(`${path} line ${line}: ${message}`)),
    Object.entries(outcomes)
      .map(([outcome, count]) => `${count} ${outcome}`)
      .join(', ') || 'No passages.',
  ]);
  if (errors.length > 0) process.exitCode = 1;
  if (!options.offline) await roadside.gantry.sync();
}
