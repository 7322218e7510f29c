// Outlines for the landscapes. Each is drawn from a seed, so the view changes from day to day.

export const WIDTH = 1920;
export const HEIGHT = 1080;

export type Random = (low: number, high: number) => number;
export type Point = [x: number, y: number];

/** A small linear congruential generator: this is scenery, and nothing here is secret. */
export function seededRandom(seed: number): Random {
  let state = Math.imul(seed ^ (seed >>> 3), 0x9e3779b1);
  return (low, high) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return low + ((high - low) * state) / 2 ** 32;
  };
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** Midpoint displacement: each pass halves every segment, and moves its middle by its length. */
export function roughen(random: Random, points: Point[], roughness: number, passes = 4): Point[] {
  if (passes === 0) return points;
  const finer = points.flatMap((point, index): Point[] => {
    const next = points[index + 1];
    if (!next) return [point];
    const reach = roughness * Math.hypot(next[0] - point[0], next[1] - point[1]);
    return [point, [(point[0] + next[0]) / 2, (point[1] + next[1]) / 2 + random(-reach, reach)]];
  });
  return roughen(random, finer, roughness, passes - 1);
}

export function outline(points: Point[]): string {
  return `M${points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join('L')}Z`;
}

/** The land under a skyline that runs from left to right. */
export function ground(skyline: Point[]): string {
  return outline([...skyline, [WIDTH, HEIGHT], [0, HEIGHT]]);
}

/** 0 in the middle of the page and 1 at its sides. Land stays low behind the clock and links. */
export function sideways(x: number): number {
  return ((2 * x) / WIDTH - 1) ** 2;
}

/** A fir whose foot is at the point. */
export function fir(random: Random, [x, y]: Point, height: number): string {
  const tiers = Math.min(11, Math.round(3 + height / 14));
  const side = (direction: number): Point[] =>
    times(tiers, (tier): Point[] => {
      const share = (tier + 1) / tiers;
      const reach = direction * height * 0.21 * share * random(0.8, 1.15);
      const level = y - height * (1 - 0.94 * share);
      return [
        [x + reach, level + random(0, height / 50)],
        [x + reach * 0.42, level - height / 90],
      ];
    }).flat();
  return outline([[x, y - height], ...side(1), [x, y + height / 3], ...side(-1).reverse()]);
}
