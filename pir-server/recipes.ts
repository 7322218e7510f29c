/// <reference lib="es2024.arraybuffer" />
// From a catalog and its packs to built groups.
import { PirGroup, type PirRecord, pirShape, sha256 } from '#core/node.js';
import { fromHex, toHex } from '../protocol/bytes.ts';
import type { Catalog, CreativePlace, PirParams } from '../protocol/catalog.ts';
import { Refusal } from '../protocol/errors.ts';
import type { WholeCatalog } from '../protocol/pages.ts';
import { groupsOfPart, type PirPart } from '../protocol/pir.ts';
import type { Upstream } from './upstream.ts';

/** How to build one group. */
export interface Recipe {
  /** The same in two catalogs exactly when the group is, since the mask depends on every record. */
  key: string;
  params: PirParams;
  number: number;
  seed: string;
  mask: string;
  creatives: (CreativePlace & { shard: number; index: number })[];
}

/** The groups that one part serves, in the order of the answer. */
export function recipesOf({ delivery, ads, packs }: WholeCatalog, part: PirPart): Recipe[] {
  if (delivery.mode !== 'pir') return [];
  const { params } = delivery;
  const { groups, shards, shardsPerGroup } = pirShape(params);
  if (delivery.groups.length !== groups) {
    const listed = delivery.groups.length;
    throw new Refusal('bad_pir_params', `the catalog lists ${listed} groups and needs ${groups}`);
  }

  const creatives = ads.flatMap(({ id, creative }) => {
    if (!creative?.record) return [];
    const inPack = creative.offset + creative.length <= (packs[creative.pack]?.length ?? 0);
    if (inPack && creative.record.shard < shards) return [{ ...creative, ...creative.record }];
    throw new Refusal('bad_record', `the ad ${id} is outside the catalog's packs or shards`);
  });
  const served = groupsOfPart(part, groups);
  return delivery.groups
    .map(({ seed, mask }, number) => ({
      key: [params.shardSize, params.symbols, params.blocks, number, seed, mask].join(),
      params,
      number,
      seed,
      mask,
      creatives: creatives.filter(({ shard }) => Math.floor(shard / shardsPerGroup) === number),
    }))
    .filter(({ number }) => served.includes(number));
}

/**
 * Builds groups one after another. Packs mix the groups' creatives, so each is downloaded once and
 * sorted into a buffer per group, which goes back to the system as soon as that group is built.
 */
export async function* buildGroups(
  upstream: Upstream,
  packs: Catalog['packs'],
  recipes: readonly Recipe[],
): AsyncGenerator<{ key: string; group: PirGroup }> {
  const staged = recipes.map(stage);
  try {
    const places = staged.flatMap(({ records }) => records);
    for (const [index, { file, length }] of packs.entries()) {
      const here = places.filter(({ pack }) => pack === index);
      if (here.length === 0) continue;
      const pack = await upstream.file(file, length);
      for (const { bytes, offset } of here) bytes.set(pack.subarray(offset, offset + bytes.length));
    }
    for (const { recipe, records, buffer } of staged) {
      const group = await buildChecked(recipe, records);
      buffer.resize(0);
      yield { key: recipe.key, group };
    }
  } finally {
    for (const { buffer } of staged) buffer.resize(0);
  }
}

interface Staged {
  recipe: Recipe;
  buffer: ArrayBuffer;
  records: (PirRecord & CreativePlace)[];
}

function stage(recipe: Recipe): Staged {
  const size = recipe.creatives.reduce((sum, { length }) => sum + length, 0);
  const buffer = new ArrayBuffer(size, { maxByteLength: size });
  let used = 0;
  const records = recipe.creatives.map((creative) => {
    const bytes = new Uint8Array(buffer, used, creative.length);
    used += creative.length;
    return { ...creative, bytes };
  });
  return { recipe, buffer, records };
}

async function buildChecked(recipe: Recipe, records: PirRecord[]): Promise<PirGroup> {
  const group = await PirGroup.build(recipe.params, recipe.number, fromHex(recipe.seed), records);
  if (toHex(sha256(group.mask())) === recipe.mask) return group;
  group.release();
  throw new Refusal('bad_record', `group ${recipe.number} does not give the catalog's mask`);
}
