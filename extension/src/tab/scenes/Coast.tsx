import type { JSX } from 'preact';
import { Canvas, landAt, mix, type SceneProps, Shaded, Sky } from './parts.tsx';
import { HEIGHT, outline, type Point, roughen, times, WIDTH } from './terrain.ts';

const HORIZON = 770;

/** From the back: each runs from the page's side to its tip, and meets the water at `shore`. */
const HEADLANDS = [
  { side: 0, tip: 330, shore: HORIZON + 1, height: 60 },
  { side: WIDTH, tip: 1020, shore: HORIZON + 2, height: 210 },
  { side: WIDTH, tip: 1260, shore: HORIZON + 32, height: 185 },
  { side: WIDTH, tip: 1500, shore: HORIZON + 90, height: 175 },
  { side: 0, tip: 300, shore: HORIZON + 150, height: 120 },
];

export function Coast({ random }: SceneProps): JSX.Element {
  const sun = random(440, 520);
  const sea = HEIGHT - HORIZON;
  const ripples = (count: number, place: (nearness: number) => number): string =>
    times(count, () => {
      const nearness = random(0.05, 1) ** 1.7;
      const length = random(15, 60) * (1 + 2.5 * nearness);
      const swell = 1.2 + 4.5 * nearness;
      const start = `M${place(nearness) - length} ${HORIZON + 2 + sea * nearness}`;
      return `${start}q${length} ${-swell} ${2 * length} 0q${-length} ${swell} ${-2 * length} 0`;
    }).join('');
  const waves = ripples(110, () => random(0, WIDTH));
  const glitter = ripples(70, (nearness) => sun + random(-1, 1) * (25 + 130 * nearness));
  const water = [mix('var(--horizon)', 'var(--far)', 0.55), landAt(0.4), landAt(0.75)];
  return (
    <Canvas>
      <Sky random={random} horizon={HORIZON} sun={[sun, HORIZON - 85]} />
      <Shaded
        d={`M0 ${HORIZON}H${WIDTH}V${HEIGHT}H0Z`}
        from={HORIZON}
        to={HEIGHT}
        colours={water}
      />
      <path d={waves} opacity="0.14" style={{ fill: 'var(--horizon)' }} />
      <Shaded
        d={glitter}
        from={HORIZON}
        to={HEIGHT + 40}
        colours={['var(--sun)', mix('var(--sun)', 'transparent', 0.95)]}
      />
      {HEADLANDS.map(({ side, tip, shore, height }, index) => {
        const profile = [1, 0.9, 0.55, 0.42, 0].map((share, knot): Point => {
          return [side + ((tip - side) * knot) / 4, shore - height * share * random(0.85, 1.1)];
        });
        const ridge = roughen(random, profile, 0.09).map(
          ([x, y]): Point => [x, Math.min(y, shore)],
        );
        const mirrored = ridge.map(([x, y]): Point => [x, shore + 0.45 * (shore - y)]);
        const colour = landAt(Math.max(0, index - 1) / 3);
        return (
          <g key={shore}>
            <Shaded
              d={outline([...mirrored, [side, shore]])}
              from={shore}
              to={shore + 0.5 * height}
              colours={[mix(colour, 'transparent', 0.5), mix(colour, 'transparent', 0.95)]}
            />
            <Shaded
              d={outline([...ridge, [side, shore]])}
              from={shore - height}
              to={shore}
              colours={[colour, mix(colour, 'var(--mist)', 0.25)]}
            />
          </g>
        );
      })}
    </Canvas>
  );
}
