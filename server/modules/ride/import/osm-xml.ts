// Reads the nodes and ways of OpenStreetMap XML. No entity is expanded and nothing is fetched.
import { SaxesParser } from 'saxes';
import { Refusal } from '../../../../protocol/errors.ts';
import { MAX_WAY_PARTS, type Visitor } from './osm-elements.ts';

const CHUNK_BYTES = 2 ** 20;
/** The parser keeps an unfinished tag whole, and every open element. */
const MAX_CHUNKS_IN_A_TAG = 16;
const MAX_DEPTH = 16;

export function scanXml(bytes: Uint8Array, visitor: Visitor): void {
  const parser = new SaxesParser();
  const broken = (cause: string): Refusal =>
    new Refusal('bad_city', `line ${parser.line}: ${cause}`);
  let way: { nodes: number[]; tags: Map<string, string> } | null = null;
  let [depth, chunksSinceTag] = [0, 0];

  function number(attributes: Record<string, string>, name: string): number {
    const value = attributes[name]?.trim() ? Number(attributes[name]) : Number.NaN;
    if (Number.isFinite(value)) return value;
    throw broken(`"${name}" is missing or is not a number`);
  }

  parser.on('error', (error) => {
    throw broken(`this is not well-formed XML (${error.message.replace(/^[\d:]+ |\.$/g, '')})`);
  });
  parser.on('opentag', ({ name, attributes }) => {
    chunksSinceTag = 0;
    if (depth++ === 0 && name !== 'osm') throw broken('the outer element is not <osm>');
    if (depth > MAX_DEPTH) throw broken(`elements are nested over ${MAX_DEPTH} deep`);
    // An editor keeps what was deleted in the file.
    if (attributes.action === 'delete' || attributes.visible === 'false') return;
    const visitNode = (id: string): void =>
      visitor.node?.(number(attributes, id), number(attributes, 'lon'), number(attributes, 'lat'));
    if (name === 'node') visitNode('id');
    if (name === 'way') way = { nodes: [], tags: new Map() };
    if (!way) return;
    if (name === 'tag') way.tags.set(attributes.k ?? '', attributes.v ?? '');
    if (name === 'nd') way.nodes.push(number(attributes, 'ref'));
    // Overpass can put the positions here, and leave the nodes out.
    if (name === 'nd' && 'lon' in attributes) visitNode('ref');
    if (way.nodes.length + way.tags.size > MAX_WAY_PARTS) {
      throw broken(`a way has over ${MAX_WAY_PARTS} nodes and tags`);
    }
  });
  parser.on('closetag', ({ name }) => {
    depth--;
    if (name !== 'way' || !way) return;
    visitor.way?.(way.nodes, way.tags);
    way = null;
  });

  const decoder = new TextDecoder();
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    if (++chunksSinceTag > MAX_CHUNKS_IN_A_TAG) {
      throw broken(`no element begins in ${MAX_CHUNKS_IN_A_TAG} MiB`);
    }
    parser.write(decoder.decode(bytes.subarray(at, at + CHUNK_BYTES), { stream: true }));
  }
  parser.close();
}
