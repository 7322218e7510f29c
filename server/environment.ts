// Any setting can come from the environment: `listen.port` from BLINDTAB_LISTEN_PORT, and so on.
import { z } from 'zod';
import { parse, parseJson } from '../protocol/parse.ts';
import { Config } from './config.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

interface Setting {
  section: string | null;
  key: string;
  schema: z.ZodType;
}

/** Every setting, by the name of its variable. */
export const SETTING_VARIABLES: ReadonlyMap<string, Setting> = new Map(
  Object.entries(Config.shape)
    .filter(([name]) => name !== 'version')
    .flatMap(([name, schema]): Setting[] => {
      const inner = schema instanceof z.ZodPrefault ? schema.unwrap() : schema;
      if (!(inner instanceof z.ZodObject)) return [{ section: null, key: name, schema }];
      return Object.entries(inner.shape).map(([key, schema]) => ({ section: name, key, schema }));
    })
    .map((setting) => [variableOf(setting), setting]),
);

function variableOf({ section, key }: Setting): string {
  const words = ['blindtab', section, key.replace(/[A-Z]/g, '_$&')].filter(Boolean);
  return words.join('_').toUpperCase();
}

/** Text is taken as it is; numbers, lists and `null` are JSON. An empty variable is ignored. */
export function withOverrides(config: Config, environment: Environment): Config {
  const changed: Record<string, unknown> = structuredClone(config);
  for (const [variable, { section, key, schema }] of SETTING_VARIABLES) {
    const text = environment[variable];
    if (!text) continue;
    const isText = schema.safeParse(text).success || !/^([[{\d]|null$|true$|false$)/.test(text);
    const read = isText ? parse : parseJson;
    const target = (section ? changed[section] : changed) as Record<string, unknown>;
    target[key] = read(schema, text, variable, 'bad_config');
  }
  return parse(Config, changed, 'the settings', 'bad_config');
}

/** For a process that must keep to its own folder's settings, such as a demo's server. */
export function withoutOverrides(environment: Environment): Environment {
  const others = Object.entries(environment).filter(([name]) => !SETTING_VARIABLES.has(name));
  return Object.fromEntries(others);
}
