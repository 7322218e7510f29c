import type { JSX } from 'preact';
import { Canvas, landAt, mix, type SceneProps, Shaded, Sky } from './parts.tsx';
import { HEIGHT, sideways } from './terrain.ts';

/** From the back: the level of each row's feet, its dunes' height, and where their crests are. */
const ROWS = [
  { foot: 830, height: 70, crests: [1850, 1330, 820, 180] },
  { foot: 905, height: 115, crests: [1640, 1040, 470] },
  { foot: 1010, height: 165, crests: [1380, 90] },
  { foot: 1150, height: 235, crests: [1900, 620] },
];

export function Dunes({ random }: SceneProps): JSX.Element {
  return (
    <Canvas>
      <Sky random={random} horizon={800} sun={[random(300, 420), 640]} />
      {ROWS.flatMap(({ foot, height, crests }, row) =>
        crests.map((crest) => {
          const x = crest + random(-70, 70);
          const tall = height * (random(0.85, 1.1) + 0.3 * sideways(x));
          const depth = row / (ROWS.length - 1);
          return <Dune key={crest} x={x} foot={foot} height={tall} depth={depth} />;
        }),
      )}
    </Canvas>
  );
}

/** A long lit slope, and a shaded slip face behind an S-shaped crest. */
function Dune(props: { x: number; foot: number; height: number; depth: number }): JSX.Element {
  const { x, foot, height, depth } = props;
  const top = foot - height;
  /** A point in units of the dune's height, from its summit. */
  const at = (across: number, down: number): string =>
    `${x + across * height} ${top + down * height}`;
  const lee = `C${at(0.9, 0.05)} ${at(2.2, 0.9)} ${at(6, 1)}V${HEIGHT + height}`;
  const body = `M${at(-7, 1)}C${at(-2.6, 0.9)} ${at(-1.1, -0.05)} ${at(0, 0)}${lee}H${x - 7 * height}Z`;
  const crest = `L${at(2.4, 1.9)}C${at(1.6, 1.1)} ${at(-0.7, 0.85)} ${at(0.05, 0.45)}C${at(0.45, 0.25)} ${at(0.4, 0.08)} ${at(0, 0)}`;
  const lit = mix('var(--lit)', 'var(--middle)', 0.1 + 0.45 * depth);
  const shade = landAt(0.1 + 0.8 * depth);
  const span = { from: top, to: foot + height / 3 };
  return (
    <>
      <Shaded d={body} {...span} colours={[lit, mix(lit, shade, 0.6)]} />
      <Shaded d={`M${at(0, 0)}${lee}${crest}Z`} {...span} colours={[shade, mix(shade, lit, 0.3)]} />
    </>
  );
}
