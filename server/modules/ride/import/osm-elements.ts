// What the two OpenStreetMap formats have in common.

export type Tags = ReadonlyMap<string, string>;

/** A scan skips the kind of element that has no function here. */
export interface Visitor {
  node?(id: number, lon: number, lat: number): void;
  way?(nodes: number[], tags: Tags): void;
}

/** OpenStreetMap itself allows 2,000 nodes in a way. Editors and converters can exceed that. */
export const MAX_WAY_PARTS = 100_000;
