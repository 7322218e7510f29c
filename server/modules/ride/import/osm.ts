// Makes a road network from an OpenStreetMap extract. It reads the file twice, ways and then their
// nodes, so that memory grows with the roads and not with the buildings.
import { gunzipSync } from 'node:zlib';
import { readInputFile } from '../../../../host/files.ts';
import { Refusal } from '../../../../protocol/errors.ts';
import { naming } from '../city-file.ts';
import { MAX_JUNCTIONS, type Network, type Position, straightMetres } from './network.ts';
import { isPbf, scanPbf } from './osm-pbf.ts';
import { type Direction, directionOf } from './osm-tags.ts';
import { scanXml } from './osm-xml.ts';

export const OSM_CREDIT = '© OpenStreetMap contributors (ODbL)';

/** Also the limit after unpacking gzip. */
const MAX_BYTES = 2 ** 30;
const MAX_ROAD_NODES = 8_000_000;
/** A long road keeps a node about this often, so that people can be placed on it and it draws well. */
const SPACING_METRES = 150;
const CUT_IT = 'cut out the city first, such as with "osmium extract"';

export type Bounds = readonly [west: number, south: number, east: number, north: number];

interface RoadNode {
  /** Null if the extract lacks it, or it is out of bounds. */
  position: Position | null;
  uses: number;
  junction: number | null;
}

interface Way {
  nodes: RoadNode[];
  direction: Direction;
}

export async function readOsm(path: string, bounds?: Bounds): Promise<Network> {
  const file = await readInputFile(path, MAX_BYTES);
  return naming(path, () => toNetwork(readWays(unpacked(file), bounds)));
}

function unpacked(file: Buffer): Uint8Array {
  const start = file.toString('latin1', 0, 3);
  if (file.length === 0) throw new Refusal('bad_city', 'the file is empty');
  if (start === 'BZh' || start === 'PK\x03') {
    throw new Refusal('bad_city', 'this is a bzip2 or zip archive; unpack it first');
  }
  if (!start.startsWith('\x1f\x8b')) return file;
  try {
    return gunzipSync(file, { maxOutputLength: MAX_BYTES });
  } catch (error) {
    throw error instanceof RangeError
      ? new Refusal('too_large', `it unpacks to over ${MAX_BYTES} bytes; ${CUT_IT}`)
      : new Refusal('bad_city', 'this is a damaged gzip file');
  }
}

function readWays(bytes: Uint8Array, bounds: Bounds = [-180, -90, 180, 90]): Way[] {
  const scan = isPbf(bytes) ? scanPbf : scanXml;
  const nodes = new Map<number, RoadNode>();
  const ways: Way[] = [];
  let count = 0;
  const use = (id: number): RoadNode => {
    if (++count > MAX_ROAD_NODES) {
      throw new Refusal('too_large', `its roads have over ${MAX_ROAD_NODES} nodes; ${CUT_IT}`);
    }
    const node = nodes.get(id) ?? { position: null, uses: 0, junction: null };
    if (node.uses++ === 0) nodes.set(id, node);
    return node;
  };
  scan(bytes, {
    way(ids, tags) {
      const direction = directionOf(tags);
      if (direction && ids.length > 1) ways.push({ nodes: ids.map(use), direction });
    },
  });
  if (ways.length === 0) throw new Refusal('bad_city', 'it has no road that is open to cars');

  const [west, south, east, north] = bounds;
  scan(bytes, {
    node(id, lon, lat) {
      const node = lon >= west && lon <= east && lat >= south && lat <= north && nodes.get(id);
      if (node) node.position = [lon, lat];
    },
  });
  return ways;
}

function toNetwork(ways: Way[]): Network {
  const positions: number[] = [];
  const roads: number[] = [];
  const junctionAt = (node: RoadNode, position: Position): number => {
    node.junction ??= positions.push(...position) / 2 - 1;
    if (node.junction < MAX_JUNCTIONS) return node.junction;
    throw new Refusal('too_large', `it has over ${MAX_JUNCTIONS} junctions; choose --bounds`);
  };

  for (const { nodes, direction } of ways) {
    let from: number | null = null;
    let metres = 0;
    for (const [at, node] of nodes.entries()) {
      const [before, after] = [nodes[at - 1]?.position, nodes[at + 1]?.position];
      if (!node.position || !(before || after)) continue;
      if (before) metres += straightMetres(before, node.position);
      if (before && after && node.uses === 1 && metres < SPACING_METRES) continue;
      const to = junctionAt(node, node.position);
      if (from !== null && from !== to) {
        if (direction !== 'backward') roads.push(from, to, Math.round(metres));
        if (direction !== 'forward') roads.push(to, from, Math.round(metres));
      }
      [from, metres] = [after ? to : null, 0];
    }
  }
  if (roads.length === 0) {
    throw new Refusal('bad_city', 'none of its roads has two nodes in the file and in bounds');
  }
  return { positions: Float64Array.from(positions), roads: Uint32Array.from(roads), warnings: [] };
}
