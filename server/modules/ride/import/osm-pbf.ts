// Reads the nodes and ways of an .osm.pbf file. The numbers below are its schema's field numbers.
import { inflateSync } from 'node:zlib';
import { quote } from '../../../../host/cells.ts';
import { Refusal } from '../../../../protocol/errors.ts';
import { MAX_WAY_PARTS, type Visitor } from './osm-elements.ts';
import { Cursor, damaged, Message, repeated, signed } from './protobuf.ts';

const BLOB_HEADER = { type: 1, size: 3 };
const BLOB = { raw: 1, zlib: 3 };
const HEADER = { requiredFeatures: 4 };
const BLOCK = { strings: 1, groups: 2, granularity: 17, latOffset: 19, lonOffset: 20 };
const GROUP = { nodes: 1, denseNodes: 2, ways: 3 };
const NODE = { id: 1, lat: 8, lon: 9 };
const WAY = { keys: 2, values: 3, nodes: 8 };

const KNOWN_FEATURES = ['OsmSchema-V0.6', 'DenseNodes'];
/** The format's own limit. */
const MAX_BLOCK_BYTES = 32 * 2 ** 20;
const MAX_STRINGS = 1_000_000;
/** Real extracts unpack to two or three times their size. */
const UNPACKED_FACTOR = 20;

const decoder = new TextDecoder();

export function isPbf(bytes: Uint8Array): boolean {
  return decoder.decode(bytes.subarray(6, 15)) === 'OSMHeader';
}

export function scanPbf(bytes: Uint8Array, visitor: Visitor): void {
  const file = new Cursor(bytes);
  let allowance = MAX_BLOCK_BYTES + UNPACKED_FACTOR * bytes.length;
  while (!file.isDone) {
    const header = new Message(file.take(file.take(4).reduce((high, byte) => 256 * high + byte)));
    const block = unpack(new Message(file.take(header.integer(BLOB_HEADER.size))));
    allowance -= block.length;
    if (allowance < 0) {
      throw new Refusal('too_large', `it unpacks to over ${UNPACKED_FACTOR} times its size`);
    }
    const type = decoder.decode(header.bytes(BLOB_HEADER.type));
    if (type === 'OSMHeader') checkFeatures(block);
    if (type === 'OSMData') scanBlock(block, visitor);
  }
}

function unpack(blob: Message): Uint8Array {
  if (blob.has(BLOB.raw)) return blob.bytes(BLOB.raw);
  if (!blob.has(BLOB.zlib)) {
    throw new Refusal('bad_city', 'it is not compressed with zlib; rewrite it with "osmium cat"');
  }
  try {
    return inflateSync(blob.bytes(BLOB.zlib), { maxOutputLength: MAX_BLOCK_BYTES });
  } catch {
    throw damaged('a block does not unpack');
  }
}

function checkFeatures(header: Uint8Array): void {
  for (const bytes of repeated(header, HEADER.requiredFeatures)) {
    const feature = decoder.decode(bytes);
    if (!KNOWN_FEATURES.includes(feature)) {
      throw new Refusal('bad_city', `it needs the feature ${quote(feature)}; use a plain extract`);
    }
  }
}

function scanBlock(bytes: Uint8Array, { node, way }: Visitor): void {
  const block = new Message(bytes);
  const step = block.integer(BLOCK.granularity, 100);
  const [lonOffset, latOffset] = [block.integer(BLOCK.lonOffset), block.integer(BLOCK.latOffset)];
  const visitNode = (id: number, lon: number, lat: number): void =>
    node?.(id, (lonOffset + step * lon) / 1e9, (latOffset + step * lat) / 1e9);
  let strings: string[] | undefined;

  for (const group of repeated(bytes, BLOCK.groups)) {
    if (node) scanNodes(group, visitNode);
    if (!way) continue;
    for (const message of repeated(group, GROUP.ways)) {
      strings ??= readStrings(block.bytes(BLOCK.strings));
      way(...readWay(new Message(message), strings));
    }
  }
}

function scanNodes(group: Uint8Array, visit: NonNullable<Visitor['node']>): void {
  for (const bytes of repeated(group, GROUP.nodes)) {
    const node = new Message(bytes);
    const read = (field: number): number => signed(node.integer(field));
    visit(read(NODE.id), read(NODE.lon), read(NODE.lat));
  }
  for (const bytes of repeated(group, GROUP.denseNodes)) {
    const dense = new Message(bytes);
    const column = (field: number): Cursor => new Cursor(dense.bytes(field));
    const [ids, lons, lats] = [column(NODE.id), column(NODE.lon), column(NODE.lat)];
    for (let id = 0, lon = 0, lat = 0; !ids.isDone; ) {
      id += signed(ids.varint());
      lon += signed(lons.varint());
      lat += signed(lats.varint());
      visit(id, lon, lat);
    }
  }
}

function readStrings(table: Uint8Array): string[] {
  const strings: string[] = [];
  for (const bytes of repeated(table, 1)) {
    if (strings.push(decoder.decode(bytes)) > MAX_STRINGS) {
      throw damaged(`a block has over ${MAX_STRINGS} strings`);
    }
  }
  return strings;
}

function readWay(way: Message, strings: string[]): [number[], Map<string, string>] {
  const column = (field: number): Cursor => new Cursor(way.bytes(field));
  const [keys, values, steps] = [column(WAY.keys), column(WAY.values), column(WAY.nodes)];
  const tags = new Map<string, string>();
  while (!keys.isDone) {
    const [key, value] = [strings[keys.varint()], strings[values.varint()]];
    if (key === undefined || value === undefined) throw damaged('a tag names no string');
    tags.set(key, value);
  }
  const nodes: number[] = [];
  for (let id = 0; !steps.isDone; ) {
    id += signed(steps.varint());
    if (nodes.push(id) > MAX_WAY_PARTS) throw damaged(`a way has over ${MAX_WAY_PARTS} nodes`);
  }
  return [nodes, tags];
}
