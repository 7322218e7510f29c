// The map. It is drawn from the road graph on the device, since asking for tiles tells where you are.
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { City } from '../../../apps/ride/deps.ts';
import { type Point, project } from './projection.ts';
import { useViewport } from './useViewport.ts';

export interface MapProps {
  city: City;
  /** Junctions. */
  pickup?: number | undefined;
  destination?: number | undefined;
  car?: number | undefined;
  /** Draws the way from the car to the pickup. */
  isFetching?: boolean;
  /** The cell that stands for a driver. */
  cell?: number | undefined;
  hint?: string | undefined;
  onTap?: ((lon: number, lat: number) => void) | undefined;
}

const CAR = 'M-6 4V-1l2-4h8l2 4v5M-6 2H6M-6-1H6';

export function CityMap(props: MapProps): VNode {
  const { city, pickup, destination, car, isFetching, cell, hint, onTap } = props;
  const plane = useMemo(() => project(city), [city]);
  const { name, credit, cellMetres } = useMemo(() => city.info(), [city]);
  const focus = [pickup, destination, car].flatMap((at) =>
    at === undefined ? [] : plane.junction(at),
  );
  const { box, viewBox, scale, zoom, handlers } = useViewport(
    plane,
    focus,
    destination,
    (point) => {
      const { lon, lat } = plane.lonLat(point);
      onTap?.(lon, lat);
    },
  );

  const route = (from?: number, to?: number): string | undefined => {
    if (from === undefined || to === undefined) return undefined;
    try {
      return plane.path(city.route(from, to).junctions);
    } catch {
      // The quote says that there is no route.
      return undefined;
    }
  };
  const trip = useMemo(() => route(pickup, destination), [city, pickup, destination]);
  const approach = useMemo(() => route(car, pickup), [city, car, pickup]);
  const area = useMemo((): Point | undefined => {
    if (cell === undefined) return undefined;
    const points = [...city.junctionCells().entries()].flatMap(([junction, its]) =>
      its === cell ? plane.junction(junction) : [],
    );
    const mean = (axis: keyof Point): number =>
      points.reduce((sum, point) => sum + point[axis], 0) / points.length;
    return { x: mean('x'), y: mean('y') };
  }, [city, cell]);

  const marker = ({ x, y }: Point, kind: string, face: VNode): VNode => (
    <g class={`marker ${kind}`} transform={`translate(${x} ${y}) scale(${scale})`}>
      <circle r={13} />
      {face}
    </g>
  );
  const street = Math.min(Math.max(22 / scale, 1), 12);
  return (
    <div class="map">
      <div
        ref={box}
        class="map-surface"
        role="application"
        aria-label={`Map of ${name}. Arrow keys move it, and Enter chooses its middle.`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the keys that its label names.
        tabIndex={0}
        {...handlers}
      >
        <svg viewBox={viewBox} aria-hidden="true">
          <path class="kerb" d={plane.roads} stroke-width={street + 1.5} />
          <path class="street" d={plane.roads} stroke-width={street} />
          {area && <circle class="area" cx={area.x} cy={area.y} r={0.75 * cellMetres} />}
          {isFetching && approach && <path class="approach" d={approach} />}
          {trip && <path class="trip" d={trip} />}
          {destination !== undefined &&
            marker(plane.junction(destination), 'destination', <text>B</text>)}
          {pickup !== undefined && marker(plane.junction(pickup), 'pickup', <text>A</text>)}
          {car !== undefined
            ? marker(plane.junction(car), 'car', <path d={CAR} />)
            : area && marker(area, 'car', <path d={CAR} />)}
        </svg>
      </div>
      {hint && <p class="map-hint">{hint}</p>}
      <div class="map-zoom">
        <button type="button" aria-label="Zoom in" onClick={() => zoom(1.6)}>
          +
        </button>
        <button type="button" aria-label="Zoom out" onClick={() => zoom(1 / 1.6)}>
          −
        </button>
      </div>
      {credit && (
        <small class="map-credit">
          {credit.includes('OpenStreetMap') ? (
            <a href="https://www.openstreetmap.org/copyright" target="_blank" rel="noreferrer">
              {credit}
            </a>
          ) : (
            credit
          )}
        </small>
      )}
    </div>
  );
}
