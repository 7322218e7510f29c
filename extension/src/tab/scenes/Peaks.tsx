import type { JSX } from 'preact';
import { Canvas, landAt, mix, type SceneProps, Shaded, Sky } from './parts.tsx';
import {
  fir,
  ground,
  outline,
  type Point,
  type Random,
  roughen,
  sideways,
  times,
  WIDTH,
} from './terrain.ts';

/** From the back: the level in the middle, the rise at the sides, and the trees' height. */
const HILLS = [
  { level: 835, rise: 95, trees: 0 },
  { level: 890, rise: 105, trees: 0 },
  { level: 950, rise: 115, trees: 24 },
  { level: 1015, rise: 110, trees: 50 },
  { level: 1095, rise: 95, trees: 135 },
];

export function Peaks({ random }: SceneProps): JSX.Element {
  const summits = [1130, 760, 1420, 480, 1900, 1660, 170].map((x) => x + random(-60, 60));
  return (
    <Canvas>
      <Sky random={random} horizon={800} sun={[random(330, 400), 545]} />
      {summits.map((x) => (
        <Mountain key={x} random={random} x={x} />
      ))}
      {HILLS.map(({ level, rise, trees }, index) => {
        const depth = (index + 1) / HILLS.length;
        const knots = times(9, (knot): Point => {
          const x = (knot * WIDTH) / 8;
          return [x, level - rise * sideways(x) + random(-30, 30)];
        });
        const skyline = roughen(random, knots, 0.085 - 0.04 * depth, 5);
        return (
          <Shaded
            key={level}
            d={ground(skyline) + forest(random, skyline, trees)}
            from={level - rise}
            to={level + 90}
            colours={[landAt(depth), mix(landAt(depth), 'var(--mist)', 0.42 * (1 - depth))]}
          />
        );
      })}
    </Canvas>
  );
}

/** A lit mass, and a shaded face to the right of a ridge that zigzags down from the summit. */
function Mountain({ random, x }: SceneProps & { x: number }): JSX.Element {
  const foot = 880;
  const height = 175 + 235 * Math.min(0.8, sideways(x)) + random(-20, 20);
  const top = foot - height;
  const slope = (direction: number): Point[] => {
    const reach = direction * height * random(1.45, 1.8);
    const shoulder: Point = [x + reach * random(0.3, 0.4), top + height * random(0.42, 0.52)];
    return roughen(random, [[x, top], shoulder, [x + reach, foot]], 0.09);
  };
  const [left, right] = [slope(-1), slope(1)];
  const knots = times(6, (step): Point => {
    const swing = (step % 2 ? -0.35 : 1) * random(10, 24) * step;
    return [x + swing, top + (height * step) / 5];
  });
  const ridge = roughen(random, knots, 0.16, 2).reverse();
  const shade = (colour: string): string[] => [
    colour,
    mix(colour, 'var(--mist)', 0.55),
    'var(--mist)',
  ];
  const span = { from: top, to: foot };
  return (
    <>
      <Shaded
        d={outline([...left.toReversed(), ...right])}
        {...span}
        colours={shade('var(--lit)')}
      />
      <Shaded d={outline([...right, ...ridge])} {...span} colours={shade('var(--far)')} />
    </>
  );
}

function forest(random: Random, skyline: Point[], height: number): string {
  if (height === 0) return '';
  return skyline
    .filter(([x]) => random(0, 1) < (34 / height) * (0.1 + 1.5 * sideways(x)))
    .map((foot) => fir(random, foot, height * random(0.6, 1.15) * (0.6 + 0.7 * sideways(foot[0]))))
    .join('');
}
