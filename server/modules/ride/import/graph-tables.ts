// Reads a road network from two tables: junctions, and directed roads between them.
import { quote, withoutPointZero } from '../../../../host/cells.ts';
import { badRow, readRows } from '../../../../host/rows.ts';
import { Refusal } from '../../../../protocol/errors.ts';
import { decimal, LAT, LON, readPosition, tableLimits, uniqueIds } from './cells.ts';
import {
  MAX_JUNCTIONS,
  MAX_ROAD_METRES,
  MAX_ROADS,
  type Network,
  type Position,
  straightMetres,
} from './network.ts';

const NODES = { id: ['id', 'node_id', 'node', 'osmid'], lon: LON, lat: LAT } as const;
const EDGES = {
  from: ['from', 'u', 'source', 'from_id'],
  to: ['to', 'v', 'target', 'to_id'],
  length: ['length_m', 'length', 'metres', 'meters'],
} as const;

interface Junction {
  position: Position;
  hasRoad: boolean;
  number: number;
}

export async function readGraphTables(nodesPath: string, edgesPath: string): Promise<Network> {
  const junctions = new Map<string, Junction>();
  const claim = uniqueIds();
  (await readRows(nodesPath, NODES, tableLimits(MAX_JUNCTIONS))).each((cells, row) => {
    claim(withoutPointZero(cells.id), row);
    junctions.set(withoutPointZero(cells.id), {
      position: readPosition(cells),
      hasRoad: false,
      number: 0,
    });
  });
  if (junctions.size === 0) throw new Refusal('bad_city', `${nodesPath} has no junctions`);

  const edges = await readRows(edgesPath, EDGES, tableLimits(MAX_ROADS));
  const readLength = lengthReader(edges.column('length'), edges.separator);
  const roads: [Junction, Junction, number][] = [];
  let [total, straight] = [0, 0];
  edges.each((cells) => {
    const end = (name: 'from' | 'to'): Junction => {
      const junction = junctions.get(withoutPointZero(cells[name]));
      if (!junction) {
        throw badRow(`"${name}" is ${quote(cells[name])}, which is not an id in ${nodesPath}`);
      }
      junction.hasRoad = true;
      return junction;
    };
    const [from, to, metres] = [end('from'), end('to'), readLength(cells.length)];
    roads.push([from, to, Math.round(metres)]);
    total += metres;
    straight += straightMetres(from.position, to.position);
  });
  if (roads.length === 0) throw new Refusal('bad_city', `${edgesPath} has no roads`);

  const used = [...junctions.values()].filter(({ hasRoad }) => hasRoad);
  used.forEach((junction, number) => {
    junction.number = number;
  });
  const warnings: string[] = [];
  if (used.length < junctions.size) {
    warnings.push(`Junctions with no road, left out: ${junctions.size - used.length}.`);
  }
  if (total < straight / 2) {
    warnings.push(
      `The roads of ${edgesPath} are far shorter than straight lines between their ends. Are the lengths in metres?`,
    );
  }
  return {
    positions: Float64Array.from(used.flatMap(({ position }) => position)),
    roads: Uint32Array.from(
      roads.flatMap(([from, to, metres]) => [from.number, to.number, metres]),
    ),
    warnings,
  };
}

const AMBIGUOUS = /^[1-9]\d{0,2}[.,]\d{3}$/;

/** 1,234 may be a long road or a short one. The column's other values and the separator decide. */
function lengthReader(column: string[], separator: string | null): (text: string) => number {
  const marks = new Set(
    column.filter((text) => !AMBIGUOUS.test(text)).map((text) => /([.,])\d+$/.exec(text)?.[1]),
  );
  marks.delete(undefined);
  const [proven] = marks.size === 1 ? marks : [];
  const mark = proven ?? (separator === ';' ? undefined : '.');
  const thousands = mark === ',' ? /[.\s'’](?=\d{3}(?!\d))/g : /[,\s'’](?=\d{3}(?!\d))/g;

  return (text) => {
    const isSettled = proven !== undefined || separator === ',' || (mark && text.includes(mark));
    if (!isSettled && AMBIGUOUS.test(text)) {
      throw badRow(
        `the length ${quote(text)} is ambiguous; write ${text.replace(/\D/, '')} if you mean thousands, or ${text}0 if you mean decimals`,
      );
    }
    const metres = decimal(text.replace(thousands, ''));
    if (metres >= 0 && metres <= MAX_ROAD_METRES) return metres;
    const found = text === '' ? 'empty' : quote(text);
    throw badRow(`the length is ${found}; it needs metres from 0 to ${MAX_ROAD_METRES}`);
  };
}
