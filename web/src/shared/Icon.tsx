import type { VNode } from 'preact';

const PATHS = {
  chart: 'M4 20h16M7 16v-4M12 16V5M17 16V9',
  flag: 'M5 21V4h13l-3 4.5 3 4.5H5',
  upload: 'M12 16V4M7 9l5-5 5 5M4 16v4h16v-4',
  download: 'M12 4v12M7 11l5 5 5-5M4 16v4h16v-4',
  check: 'M5 12.5l5 5 9-11',
  receipt: 'M6 3h12v18l-3-2-3 2-3-2-3 2zM9.5 8h5M9.5 12h5',
  people:
    'M3 20a6 6 0 0 1 12 0M9 4a3.5 3.5 0 1 0 .01 0M16 4.5a3.5 3.5 0 0 1 0 6M18 15a6 6 0 0 1 3 5',
  shield: 'M12 3l8 3v6c0 4.5-3.5 7.5-8 9-4.5-1.5-8-4.5-8-9V6zM9 12l2 2 4-4',
  clock: 'M12 3a9 9 0 1 0 .01 0M12 7v5l3 2',
  key: 'M8 11a4.5 4.5 0 1 0 .01 0M11.5 12.5L20 4M16.5 7.5l3 3',
  info: 'M12 3a9 9 0 1 0 .01 0M12 11v5M12 8v.01',
  alert: 'M12 4l9 16H3zM12 10v4M12 17v.01',
  plus: 'M12 5v14M5 12h14',
  wallet: 'M4 7a2 2 0 0 1 2-2h11v3M4 7v10a2 2 0 0 0 2 2h14V8H5a1 1 0 0 1-1-1M16 13.5h.01',
  qr: 'M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h2v2M20 14v6h-6v-1',
  car: 'M4 17v-5l2-6h12l2 6v5zM4 12h16M6 17v2M18 17v2M8 14.5h.01M16 14.5h.01',
  pin: 'M12 21c-4.5-4.5-7-8-7-11a7 7 0 0 1 14 0c0 3-2.5 6.5-7 11zM12 8a2 2 0 1 0 .01 0',
  star: 'M12 3.5l2.6 5.5 5.9.8-4.3 4.2 1 5.9-5.2-2.9-5.2 2.9 1-5.9-4.3-4.2 5.9-.8z',
  sliders: 'M4 7h8M16 7h4M14 5v4M4 17h4M12 17h8M10 15v4',
  signal:
    'M12 12h.01M8.5 8.5a5 5 0 0 0 0 7M15.5 8.5a5 5 0 0 1 0 7M5.5 5.5a9 9 0 0 0 0 13M18.5 5.5a9 9 0 0 1 0 13',
  contrast: 'M12 3a9 9 0 1 0 .01 0M12 3v18M12 8h8M12 12h9M12 16h8',
};
export type IconName = keyof typeof PATHS;

export function Icon({ name, size = 17 }: { name: IconName; size?: number }): VNode {
  return (
    <svg
      width={size}
      height={size}
      viewBox="0 0 24 24"
      fill="none"
      stroke="currentColor"
      stroke-width="1.8"
      stroke-linecap="round"
      stroke-linejoin="round"
      aria-hidden="true"
    >
      <path d={PATHS[name]} />
    </svg>
  );
}
