// Pictures out of doors.
import {
  at,
  box,
  cloud,
  disc,
  hills,
  leaf,
  line,
  oval,
  pine,
  ring,
  scene,
  shadow,
  shape,
  sparkle,
  stars,
  times,
} from './shapes.ts';

const carriage = (x: number): string =>
  box(x, 186, 116, 44, '#f6efe4', 7) +
  box(x, 217, 116, 6, '#d9485f') +
  times(4, (i) => box(x + 11 + 25 * i, 194, 18, 15, '#ffb648', 3));

export const nightTrain = scene(
  '#171a4a',
  '#b5619a',
  stars(46, 170),
  disc(500, 84, 52, '#ffffff14'),
  disc(500, 84, 34, '#ffefc9'),
  shape('M0 230L90 120L170 200L270 96L400 220L480 160L640 250V360H0Z', '#4b3a86'),
  shape('M270 96L306 130L282 124L268 142L254 122L236 131Z', '#d9c8f2'),
  hills(300, 60, '#32296b'),
  shape(`M0 232H640V360${times(6, () => 'h-15v-62a39 39 0 0 0-78 0v62h-15')}Z`, '#1a1745'),
  carriage(40),
  carriage(160),
  carriage(280),
  shape('M400 186H478Q520 190 530 230H400Z', '#d9485f'),
  shape('M470 194H484Q500 198 508 209H470Z', '#ffefc9'),
  shape('M526 219L640 196V232H530Z', '#ffefc955'),
);

const wheel = (x: number): string =>
  times(8, (i) => at(x, 236, 1, i * 22.5, line('M-58 0H58', '#ffffffa0', 1.5))) +
  ring(x, 236, 62, '#173b45', 9);

export const bicycle = scene(
  '#8fdcd4',
  '#f4f3cf',
  disc(520, 86, 44, '#ffd45e'),
  cloud(120, 80, 0.9),
  cloud(400, 50, 0.5),
  hills(230, 90, '#8fce9c'),
  hills(272, -50, '#58b083'),
  box(0, 300, 640, 60, '#2f7f6e'),
  pine(60, 262, 0.8, '#2f7f6e'),
  pine(580, 256, 1, '#2f7f6e'),
  wheel(216),
  wheel(424),
  line('M216 236L278 146H394L306 240ZM270 122L306 240M424 236L386 118', '#f0543c', 10),
  line('M252 118H290M386 118L382 104H414Q432 110 416 130', '#173b45', 9),
  disc(306, 240, 15, '#173b45'),
  line('M306 240L322 268H338', '#173b45', 6),
);

export const tent = scene(
  '#0d2b45',
  '#2f7f86',
  stars(50, 190),
  disc(130, 76, 26, '#f6f1d8'),
  shape('M0 250L150 140L250 210L420 90L640 240V360H0Z', '#123f54'),
  shape('M420 90L466 121L436 118L420 138L404 116L378 120Z', '#cfe9e4'),
  hills(280, 24, '#0f3544'),
  pine(60, 300, 1.7, '#092431'),
  pine(130, 286, 1.1, '#092431'),
  pine(590, 300, 1.9, '#092431'),
  oval(330, 308, 190, 22, '#ffb3471f'),
  shape('M280 164L384 176L452 300H200Z', '#e2702f'),
  shape('M280 164L360 304H190Z', '#ffb347'),
  shape('M280 206L314 304H244Z', '#fff0bd'),
  line('M482 316L524 304M484 304L522 316', '#6b3f2a', 7),
  shape('M504 256Q532 290 504 306Q474 294 504 256', '#ff8a3c'),
  shape('M504 280Q516 298 504 304Q491 298 504 280', '#ffe08a'),
);

export const seaside = scene(
  '#ff9d7e',
  '#ffe9b8',
  disc(190, 200, 70, '#fff4cf'),
  cloud(90, 80, 0.7, '#ffd9c4'),
  cloud(330, 56, 0.5, '#ffd9c4'),
  box(0, 214, 640, 146, '#2a9bb0'),
  times(5, (i) => box(130 + i * 10, 228 + i * 18, 120 - i * 20, 5, '#fff4cfb0', 3)),
  shape('M300 360Q330 270 380 246H640V360Z', '#c9714b'),
  shape('M400 360Q440 300 640 290V360Z', '#a9573c'),
  box(470, 112, 112, 136, '#f4e4d4'),
  shape('M486 112a40 40 0 0 1 80 0Z', '#1f6fa8'),
  box(384, 168, 120, 80, '#fffaf2'),
  times(3, (i) => shape(`M${398 + i * 35} 248v-38a11 11 0 0 1 22 0v38Z`, '#1f6fa8')),
  times(2, (i) => box(516 + i * 30, 134, 16, 26, '#1f6fa8', 8)),
  times(7, (i) =>
    disc(566 + ((i * 23) % 60), 238 - (i % 3) * 11, 15, i % 2 ? '#e2447f' : '#f06c9b'),
  ),
  shape('M62 268H128L116 282H72Z', '#17485c'),
  shape('M96 264V196L126 264ZM91 264V212L66 264Z', '#fffaf2'),
);

export const aeroplane = scene(
  '#2f7de1',
  '#bfe6ff',
  cloud(90, 90, 0.7, '#e3f2ff'),
  cloud(560, 250, 0.9, '#e3f2ff'),
  line('M-10 290Q90 270 170 216', '#ffffffa0', 6),
  at(
    340,
    168,
    1.15,
    -14,
    shape('M10-10L-40-74H-16L60-10Z', '#c6d8ee'),
    shape('M-126-10L-152-70H-126L-82-14Z', '#ff6b4a'),
    shape('M-140-16H96Q146-12 152 8Q146 22 96 22H-80Q-128 14-140-16', '#fff'),
    shape('M112-10Q130-7 138 0H112Z', '#1c3f7a'),
    times(9, (i) => disc(-64 + i * 19, -2, 4, '#1c3f7a')),
    shape('M-4 10L-62 88H-34L56 10Z', '#dfeaf7'),
    box(2, 34, 38, 17, '#ff6b4a', 8),
  ),
  times(6, (i) => cloud(i * 125, 345 - (i % 2) * 14, 1.5)),
);

export const electricCar = scene(
  '#c8f1e3',
  '#fdf8e1',
  hills(220, 70, '#a3dcc0'),
  times(
    3,
    (i) =>
      line(`M${70 + i * 110} 230V${84 + i * 16}`, '#fff', 5) +
      times(3, (k) =>
        at(70 + i * 110, 84 + i * 16, 1, k * 120 + i * 35, oval(0, -26, 4, 26, '#fff')),
      ),
  ),
  box(0, 282, 640, 78, '#3d5a6c'),
  times(5, (i) => box(20 + i * 135, 328, 70, 5, '#ffffff70', 3)),
  box(506, 160, 52, 126, '#fff', 12),
  box(514, 172, 36, 48, '#17323f', 6),
  shape('M536 178L522 199H531L528 214L543 192H534Z', '#7df2b5'),
  line('M506 240Q476 290 436 232', '#17323f', 5),
  shadow(290, 298, 170),
  shape('M124 268Q118 226 176 216Q220 160 310 160Q396 160 436 214Q456 228 452 268Z', '#ffb020'),
  shape('M202 214Q236 174 296 173V214ZM308 173Q378 174 408 214H308Z', '#17323f'),
  oval(140, 238, 12, 7, '#fff'),
  times(
    2,
    (i) => disc(200 + i * 184, 268, 31, '#17323f') + disc(200 + i * 184, 268, 14, '#e5eef2'),
  ),
);

export const solarHouse = scene(
  '#7cc4f5',
  '#fff1c4',
  disc(120, 90, 66, '#ffffff40'),
  disc(120, 90, 44, '#ffd23f'),
  cloud(530, 70, 0.8),
  hills(270, 50, '#8ccf7e'),
  box(0, 304, 640, 56, '#5cb26b'),
  box(200, 196, 180, 110, '#fff8ec'),
  shape('M380 306V196L434 118L488 196V306Z', '#efdcc0'),
  shape('M244 112H436L380 202H184Z', '#b9533f'),
  line('M434 116L494 200', '#8f3c2d', 9),
  times(8, (i) =>
    shape(
      `M${252 + (i % 4) * 41 - (i >> 2) * 24} ${124 + (i >> 2) * 36}h37l-21 32h-37Z`,
      i % 3 ? '#1f4788' : '#3468b8',
    ),
  ),
  box(272, 234, 38, 72, '#e8734a', 4),
  box(218, 230, 36, 36, '#9ad4f5', 3),
  box(328, 230, 36, 36, '#9ad4f5', 3),
  disc(434, 206, 17, '#9ad4f5'),
  box(546, 240, 10, 68, '#7a5236'),
  disc(551, 216, 42, '#3d9559'),
  disc(150, 294, 24, '#3d9559'),
  sparkle(300, 104, 14),
);

export const telescope = scene(
  '#120f3a',
  '#5a3fa0',
  stars(70, 290),
  at(
    490,
    104,
    1,
    -18,
    oval(0, 0, 92, 17, '#f7d9a880'),
    disc(0, 0, 48, '#f2a65e'),
    line('M-42-18H42M-46 4H46', '#d9803f', 6),
    line('M-88 2Q0 32 88 2', '#f7d9a8', 6),
  ),
  sparkle(110, 70, 12),
  sparkle(580, 230, 8),
  hills(316, 60, '#1a1447'),
  line('M240 204L190 312M240 204L292 312M240 204V306', '#b9b0e8', 8),
  at(
    240,
    190,
    1,
    -22,
    box(-118, -9, 30, 18, '#8f84d6', 3),
    box(-92, -20, 150, 40, '#f4f1ff', 5),
    box(52, -28, 56, 56, '#ff7a8a', 6),
    box(-92, 8, 144, 12, '#d7d1f5', 4),
  ),
  disc(240, 200, 12, '#8f84d6'),
);

const flower = (x: number, y: number, petal: string): string =>
  line(`M${x} ${y}Q${x - 10} ${y + 80} ${x} 360`, '#3f8f5a', 5) +
  leaf(x - 4, y + 104, 0.5, x % 3 ? 52 : -52, '#4fa868') +
  times(8, (i) => at(x, y, 1, i * 45, oval(0, -23, 11, 18, petal))) +
  disc(x, y, 13, '#f9b52d');

export const meadow = scene(
  '#ffe3ec',
  '#fff8dc',
  disc(320, 230, 170, '#ffffff80'),
  hills(320, 40, '#a6d69a'),
  flower(70, 210, '#fff'),
  flower(171, 150, '#f06c9b'),
  flower(261, 226, '#8f7ae5'),
  flower(401, 204, '#ff8f5a'),
  flower(492, 134, '#fff'),
  flower(581, 216, '#f06c9b'),
  line('M210 70Q260 30 280 76T320 96', '#3b2f2f30', 2),
  at(
    346,
    96,
    1,
    -8,
    oval(-6, -22, 10, 17, '#cfeaff'),
    oval(9, -20, 8, 14, '#e6f5ff'),
    oval(0, 0, 27, 18, '#ffc529'),
    line('M-9-14V14M4-15V15', '#3b2f2f', 6),
    disc(17, -3, 2.5, '#3b2f2f'),
  ),
  hills(350, -24, '#3f8f5a'),
);
