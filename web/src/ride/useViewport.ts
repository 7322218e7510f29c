// Panning and zooming by finger, mouse and keyboard.
import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Plane, Point } from './projection.ts';

/** The point in the middle, and metres to a pixel. */
interface View extends Point {
  scale: number;
}

export interface Viewport {
  box: RefObject<HTMLDivElement | null>;
  viewBox: string;
  scale: number;
  zoom(factor: number): void;
  handlers: {
    onPointerDown(event: PointerEvent): void;
    onPointerMove(event: PointerEvent): void;
    onPointerUp(event: PointerEvent): void;
    onPointerCancel(event: PointerEvent): void;
    onWheel(event: WheelEvent): void;
    onKeyDown(event: KeyboardEvent): void;
  };
}

const CLOSEST = 0.5;
const MARGIN = 1.08;
/** In metres: what is shown around the points in focus. */
const SURROUNDINGS = 1500;
const TAP_PIXELS = 8;
const KEY_PIXELS = 40;

const clamp = (value: number, min: number, max: number): number =>
  Math.min(Math.max(value, min), max);

/** Until the person moves it, the view follows `focus`. It does so again when `scene` changes. */
export function useViewport(
  plane: Plane,
  focus: Point[],
  scene: unknown,
  onTap: (point: Point) => void,
): Viewport {
  const box = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState({ width: 360, height: 360 });
  const [chosen, setChosen] = useState<View | null>(null);
  const gesture = useRef({ pointers: new Map<number, Point>(), moved: 0 }).current;

  useLayoutEffect(() => {
    const element = box.current as HTMLDivElement;
    const measure = (): void =>
      setSize({ width: element.clientWidth || 1, height: element.clientHeight || 1 });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);

  const widest = Math.max(plane.width / size.width, plane.height / size.height, CLOSEST) * MARGIN;
  const [xs, ys] = [focus.map(({ x }) => x), focus.map(({ y }) => y)];
  const span = (values: number[]): number => Math.max(...values) - Math.min(...values);
  const middle = (values: number[]): number => Math.min(...values) + span(values) / 2;
  const needed = Math.max(
    (span(xs) + 2 * SURROUNDINGS) / size.width,
    (span(ys) + 2 * SURROUNDINGS) / size.height,
  );
  const framed: View =
    focus.length > 0 && needed < widest / 2
      ? { x: middle(xs), y: middle(ys), scale: needed }
      : { x: plane.width / 2, y: plane.height / 2, scale: widest };
  const view = chosen ?? framed;
  useLayoutEffect(() => setChosen(null), [scene]);

  function move(dx: number, dy: number, factor = 1): void {
    setChosen((last) => {
      const { x, y, scale } = last ?? framed;
      return {
        x: clamp(x + dx * scale, 0, plane.width),
        y: clamp(y + dy * scale, 0, plane.height),
        scale: clamp(scale / factor, CLOSEST, widest),
      };
    });
  }

  const keys: Record<string, () => void> = {
    ArrowLeft: () => move(-KEY_PIXELS, 0),
    ArrowRight: () => move(KEY_PIXELS, 0),
    ArrowUp: () => move(0, -KEY_PIXELS),
    ArrowDown: () => move(0, KEY_PIXELS),
    '+': () => move(0, 0, 1.5),
    '-': () => move(0, 0, 1 / 1.5),
    Enter: () => onTap(view),
  };
  const { pointers } = gesture;
  const [width, height] = [size.width * view.scale, size.height * view.scale];
  return {
    box,
    viewBox: `${view.x - width / 2} ${view.y - height / 2} ${width} ${height}`,
    scale: view.scale,
    zoom: (factor) => move(0, 0, factor),
    handlers: {
      onPointerDown({ pointerId, clientX, clientY }) {
        box.current?.setPointerCapture(pointerId);
        gesture.moved = pointers.size > 0 ? TAP_PIXELS : 0;
        pointers.set(pointerId, { x: clientX, y: clientY });
      },
      onPointerMove({ pointerId, clientX, clientY }) {
        const last = pointers.get(pointerId);
        if (!last) return;
        const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
        const pinch = other
          ? Math.hypot(clientX - other.x, clientY - other.y) /
            Math.hypot(last.x - other.x, last.y - other.y)
          : 1;
        gesture.moved += Math.hypot(clientX - last.x, clientY - last.y);
        pointers.set(pointerId, { x: clientX, y: clientY });
        move((last.x - clientX) / pointers.size, (last.y - clientY) / pointers.size, pinch || 1);
      },
      onPointerUp({ pointerId, clientX, clientY }) {
        if (!pointers.delete(pointerId) || gesture.moved >= TAP_PIXELS) return;
        const { left, top } = (box.current as HTMLDivElement).getBoundingClientRect();
        onTap({
          x: view.x + (clientX - left - size.width / 2) * view.scale,
          y: view.y + (clientY - top - size.height / 2) * view.scale,
        });
      },
      onPointerCancel: ({ pointerId }) => void pointers.delete(pointerId),
      onWheel(event) {
        event.preventDefault();
        move(0, 0, Math.exp(-event.deltaY / 400));
      },
      onKeyDown(event) {
        if (!Object.hasOwn(keys, event.key)) return;
        event.preventDefault();
        keys[event.key]?.();
      },
    },
  };
}
