// What the landscapes share. Their colours are CSS variables, so a theme needs no redrawing.
import type { ComponentChildren, JSX } from 'preact';
import { useId } from 'preact/hooks';
import { HEIGHT, type Point, type Random, times, WIDTH } from './terrain.ts';

export interface SceneProps {
  random: Random;
}

export function mix(from: string, to: string, share: number): string {
  return `color-mix(in oklab, ${from}, ${to} ${Math.round(share * 100)}%)`;
}

/** The colour of land: haze pales it from depth 1, in front, to depth 0, on the horizon. */
export function landAt(depth: number): string {
  return depth < 0.5
    ? mix('var(--far)', 'var(--middle)', 2 * depth)
    : mix('var(--middle)', 'var(--near)', 2 * depth - 1);
}

/** A shape shaded from top to bottom, between two heights. */
export function Shaded(props: {
  d: string;
  from: number;
  to: number;
  colours: string[];
}): JSX.Element {
  const id = useId();
  const { d, from, to, colours } = props;
  return (
    <>
      <linearGradient id={id} gradientUnits="userSpaceOnUse" x2="0" y1={from} y2={to}>
        {colours.map((colour, index) => (
          <stop key={index} offset={index / (colours.length - 1)} style={{ stopColor: colour }} />
        ))}
      </linearGradient>
      <path d={d} fill={`url(#${id})`} />
    </>
  );
}

export function Sky(props: SceneProps & { horizon: number; sun: Point }): JSX.Element {
  const id = useId();
  const { random, horizon, sun } = props;
  const colours = ['var(--page)', 'var(--sky-high)', 'var(--sky-low)', 'var(--horizon)'];
  return (
    <>
      <Shaded d={`M0 0H${WIDTH}V${HEIGHT}H0Z`} from={0} to={horizon} colours={colours} />
      <g class="stars">
        {times(170, (index) => {
          const y = random(0, 1) ** 1.5 * horizon * 0.75;
          const opacity = random(0.25, 1) * (1 - y / horizon);
          const r = 0.6 + random(0, 1.1) ** 4;
          return <circle key={index} cx={random(0, WIDTH)} cy={y} r={r} opacity={opacity} />;
        })}
      </g>
      <radialGradient id={id}>
        {[0.75, 0.36, 0.17, 0.07, 0.02, 0].map((stopOpacity, index) => (
          <stop key={index} offset={index / 5} style={{ stopColor: 'var(--glow)', stopOpacity }} />
        ))}
      </radialGradient>
      <ellipse cx={sun[0]} cy={sun[1]} rx="760" ry="520" fill={`url(#${id})`} />
      <circle cx={sun[0]} cy={sun[1]} r="50" style={{ fill: 'var(--sun)' }} />
    </>
  );
}

export function Canvas({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} preserveAspectRatio="xMidYMax slice" aria-hidden="true">
      {children}
    </svg>
  );
}
