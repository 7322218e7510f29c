// Pictures of single things.
import {
  at,
  box,
  cloud,
  disc,
  leaf,
  line,
  oval,
  ring,
  scene,
  shadow,
  shape,
  sparkle,
  stars,
  times,
} from './shapes.ts';

export const headphones = scene(
  '#5b3df5',
  '#e0569b',
  times(29, (i) => {
    const height = 24 + 130 * Math.abs(Math.sin(i * 0.9) * Math.cos(i * 0.23));
    return box(8 + i * 22, 210 - height / 2, 9, height, '#ffffff30', 4.5);
  }),
  shadow(320, 322, 120),
  line('M214 210V176a106 106 0 0 1 212 0V210', '#f7f2ff', 16),
  line('M240 106a106 106 0 0 1 160 0', '#221a4a', 28),
  box(188, 190, 50, 96, '#f7f2ff', 24),
  box(222, 176, 42, 124, '#221a4a', 21),
  box(402, 190, 50, 96, '#f7f2ff', 24),
  box(376, 176, 42, 124, '#221a4a', 21),
  box(200, 222, 6, 32, '#ffb648', 3),
  box(434, 222, 6, 32, '#ffb648', 3),
);

const CODE = ['#7ee0c3', '#ffcf6e', '#8fb4ff', '#ff8fa8'];

export const laptop = scene(
  '#dbe7ff',
  '#a9c1f7',
  cloud(110, 110, 1),
  cloud(540, 84, 0.8),
  box(0, 296, 640, 64, '#7f9ce0'),
  shadow(320, 304, 190),
  box(176, 84, 288, 200, '#1b2344', 14),
  box(186, 94, 268, 178, '#283360', 6),
  times(3, (i) => disc(202 + i * 14, 108, 4, CODE[3 - i] ?? '')),
  times(7, (i) => {
    const [x, width] = [202 + ([0, 1, 2, 2, 1, 1, 0][i] ?? 0) * 18, 34 + ((i * 29) % 44)];
    return (
      box(x, 128 + i * 19, width, 8, CODE[i % 4] ?? '', 4) +
      box(x + width + 8, 128 + i * 19, 30 + ((i * 47) % 80), 8, '#ffffff40', 4)
    );
  }),
  shape('M140 282H500Q498 302 474 302H166Q142 302 140 282', '#f4f7ff'),
  disc(462, 96, 32, '#22b58a'),
  line('M448 97L459 108L477 86', '#fff', 7),
);

export const padlock = scene(
  '#0b2a3c',
  '#0f5560',
  times(4, (i) => ring(320, 184, 130 + i * 52, '#5eead418', 2)),
  times(9, (i) => at(320, 184, 1, i * 83, disc(130 + (i % 4) * 52, 0, 5, '#5eead490'))),
  shape('M320 48Q372 82 430 84V180Q430 272 320 320Q210 272 210 180V84Q268 82 320 48', '#2dd4bf'),
  shape('M320 48Q372 82 430 84V180Q430 272 320 320Z', '#17b3a3'),
  line('M292 170V146a28 28 0 0 1 56 0V170', '#f0fdfa', 13),
  box(268, 164, 104, 82, '#f0fdfa', 15),
  disc(320, 198, 11, '#0b2a3c'),
  box(315, 200, 10, 26, '#0b2a3c', 5),
);

const coins = (x: number, count: number): string =>
  times(count, (i) =>
    box(x - 42 + (i % 2) * 4, 284 - i * 19, 80, 18, i % 2 ? '#ffcf4d' : '#f2b02e', 7),
  );

export const savings = scene(
  '#e3f6e5',
  '#b4e3c4',
  disc(330, 190, 150, '#ffffff70'),
  box(0, 300, 640, 60, '#1f6b52'),
  coins(190, 2),
  coins(320, 4),
  coins(450, 6),
  times(3, (i) => {
    const [x, y, size] = [190 + i * 130, 265 - i * 38, 0.4 + i * 0.2];
    return (
      line(`M${x} ${y}v${-70 * size}`, '#2f8f5f', 5) +
      leaf(x, y - 44 * size, size, -56, '#3fae73') +
      leaf(x, y - 66 * size, size * 1.1, 40, '#2f8f5f')
    );
  }),
  sparkle(120, 130, 13, '#f2b02e'),
  sparkle(560, 180, 10, '#f2b02e'),
);

export const gamepad = scene(
  '#1c1147',
  '#6d2aa8',
  stars(40, 240),
  disc(320, 200, 150, '#ff5fa22c'),
  box(0, 280, 640, 80, '#170d38'),
  times(13, (i) => line(`M${80 + i * 40} 280L${-280 + i * 100} 360`, '#ff5fa270', 1.5)),
  times(4, (i) => line(`M0 ${280 + i * i * 7}H640`, '#ff5fa270', 1.5)),
  at(
    320,
    176,
    1.1,
    -7,
    shape(
      'M-84-66H84Q124-62 140 30Q146 84 108 84Q88 82 60 42H-60Q-88 82-108 84Q-146 84-140 30Q-124-62-84-66',
      '#f5f1ff',
    ),
    line('M-98-16H-54M-76-38V6', '#2a1b5e', 15),
    times(4, (i) =>
      at(
        78,
        -16,
        1,
        i * 90,
        disc(0, -20, 10, ['#ffc53d', '#ff5f7e', '#35d0a5', '#4f9dff'][i] ?? ''),
      ),
    ),
    disc(-30, 16, 15, '#2a1b5e'),
    disc(30, 16, 15, '#2a1b5e'),
    box(-18, -44, 36, 9, '#b9aee6', 4),
  ),
);

export const trainer = scene(
  '#d8f55a',
  '#7fd672',
  times(4, (i) =>
    line(`M-20 ${300 + i * 30}Q320 ${250 + i * 34} 660 ${290 + i * 30}`, '#ffffff70', 4),
  ),
  shadow(340, 300, 150),
  times(3, (i) => line(`M${50 + i * 22} ${130 + i * 36}h${90 - i * 18}`, '#fff', 8)),
  at(
    336,
    186,
    1.1,
    8,
    shape('M-134 36Q-146-30-124-72Q-92-38-56-62L-34-86Q14-24 96-6Q146 6 146 40Z', '#2346d8'),
    shape('M-134 36Q-146-30-124-72Q-100-30-84 36Z', '#16298a'),
    shape('M84-9Q146 4 146 40H70Q66 10 84-9', '#16298a'),
    shape('M-142 26Q0 44 150 28Q150 66 96 70H-122Q-148 62-142 26', '#fff'),
    line('M-122 70H96Q124 68 138 58', '#ff6a3d', 8),
    times(4, (i) => line(`M${-22 + i * 22} ${[-64, -46, -32, -21][i]}l-15 17`, '#fff', 6)),
    disc(-44, 4, 13, '#ff6a3d'),
  ),
);

export const camera = scene(
  '#ffd9c2',
  '#f7a98f',
  at(
    130,
    170,
    1,
    -14,
    box(-62, -72, 124, 144, '#fff', 4),
    box(-52, -62, 104, 100, '#8fd0e8'),
    disc(22, -34, 12, '#ffe08a'),
    shape('M-52 38L-16-16L10 18L26 2L52 38Z', '#3d7f74'),
  ),
  at(
    520,
    170,
    1,
    12,
    box(-62, -72, 124, 144, '#fff', 4),
    box(-52, -62, 104, 100, '#f78f6b'),
    disc(0, 6, 24, '#ffe9b0'),
    box(-52, 8, 104, 30, '#5a4b9c'),
  ),
  shadow(320, 300, 150),
  box(216, 96, 34, 20, '#d9485f', 5),
  shape('M274 116L290 82H350L366 116Z', '#d8dde3'),
  box(190, 110, 260, 174, '#eef1f4', 22),
  box(190, 158, 260, 100, '#28323c'),
  box(396, 124, 38, 22, '#28323c', 5),
  disc(320, 204, 68, '#d8dde3'),
  disc(320, 204, 57, '#161d24'),
  disc(320, 204, 40, '#2c5f8a'),
  disc(320, 204, 20, '#101c2c'),
  disc(303, 187, 9, '#ffffffc0'),
);

export const jumper = scene(
  '#dfe8df',
  '#b7cbbd',
  disc(320, 190, 150, '#ffffff60'),
  line('M0 44H640', '#8a6a4a', 7),
  line('M320 80V62q16-6 10-20t-20 0M250 104L320 78L390 104', '#5c4630', 4),
  shape(
    'M286 90Q320 112 354 90L410 110Q436 126 470 264L432 276L398 176V304H242V176L208 276L170 264Q204 126 230 110Z',
    '#c8553d',
  ),
  line('M286 92Q320 120 354 92M172 270L206 280M468 270L434 280', '#a33f2c', 13),
  box(242, 292, 156, 20, '#a33f2c', 5),
  box(242, 158, 156, 52, '#f8efe0'),
  line(`M248 194${times(6, () => 'l12-20l12 20')}`, '#2f5d62', 5),
  times(7, (i) => disc(254 + i * 22, 228, 4, '#f8efe0') + disc(254 + i * 22, 142, 4, '#f8efe0')),
  leaf(90, 360, 1.5, -12, '#6f9682'),
  leaf(96, 360, 1.1, 30, '#88ab97'),
  leaf(556, 360, 1.3, 14, '#6f9682'),
);

const bubble = (x: number, y: number, side: number, fill: string, ink: string): string =>
  box(x, y, 220, 104, fill, 34) +
  shape(`M${x + 110 - side * 50} ${y + 100}l${-side * 26} 38l${side * 70}-38Z`, fill) +
  line(`M${x + 38} ${y + 38}h144M${x + 38} ${y + 68}h88`, ink, 12);

export const conversation = scene(
  '#38b6c9',
  '#2a78c2',
  ring(320, 180, 150, '#ffffff30', 3),
  line(
    'M170 180H470M320 30Q190 180 320 330Q450 180 320 30M196 96Q320 130 444 96M196 264Q320 230 444 264',
    '#ffffff30',
    3,
  ),
  bubble(124, 58, 1, '#fff', '#9fc9e8'),
  bubble(298, 172, -1, '#ffd45e', '#d9952b'),
  sparkle(470, 96, 18),
  sparkle(160, 270, 13, '#ffd45e'),
  oval(520, 132, 4, 4, '#fff'),
);
