// The few shapes that the demo's pictures are drawn from, as SVG text on a 640 × 360 canvas.

export const WIDTH = 640;
export const HEIGHT = 360;

export function box(x: number, y: number, w: number, h: number, fill: string, round = 0): string {
  return `<rect x="${x}" y="${y}" width="${w}" height="${h}" rx="${round}" fill="${fill}"/>`;
}

export function oval(x: number, y: number, rx: number, ry: number, fill: string): string {
  return `<ellipse cx="${x}" cy="${y}" rx="${rx}" ry="${ry}" fill="${fill}"/>`;
}

export function disc(x: number, y: number, radius: number, fill: string): string {
  return oval(x, y, radius, radius, fill);
}

export function ring(x: number, y: number, radius: number, colour: string, width: number): string {
  return `<circle cx="${x}" cy="${y}" r="${radius}" fill="none" stroke="${colour}" stroke-width="${width}"/>`;
}

export function shape(path: string, fill: string): string {
  return `<path d="${path}" fill="${fill}"/>`;
}

export function line(path: string, colour: string, width: number): string {
  return `<path d="${path}" fill="none" stroke="${colour}" stroke-width="${width}" stroke-linecap="round" stroke-linejoin="round"/>`;
}

/** Draws `parts` around the point (x, y), scaled and turned. */
export function at(
  x: number,
  y: number,
  scale: number,
  degrees: number,
  ...parts: string[]
): string {
  return `<g transform="translate(${x} ${y}) rotate(${degrees}) scale(${scale})">${parts.join('')}</g>`;
}

export function times(count: number, draw: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => draw(index)).join('');
}

export function shadow(x: number, y: number, radius: number): string {
  return oval(x, y, radius, radius / 11, '#1a103026');
}

export function sparkle(x: number, y: number, size: number, fill = '#fff'): string {
  return at(
    x,
    y,
    size / 10,
    0,
    shape('M0-10Q1.5-1.5 10 0Q1.5 1.5 0 10Q-1.5 1.5-10 0Q-1.5-1.5 0-10', fill),
  );
}

export function stars(count: number, lowest: number): string {
  return times(count, (i) =>
    disc((i * 149 + 23) % WIDTH, (i * i * 37 + 11) % lowest, 1 + (i % 3) / 2, '#ffffffb0'),
  );
}

export function cloud(x: number, y: number, scale: number, fill = '#fff'): string {
  return at(
    x,
    y,
    scale,
    0,
    box(-60, -10, 120, 30, fill, 15),
    disc(-16, -14, 26, fill),
    disc(20, -8, 19, fill),
  );
}

export function pine(x: number, y: number, scale: number, fill: string): string {
  return at(
    x,
    y,
    scale,
    0,
    shape('M0-100L20-62H10L30-32H16L38-4H4V10H-4V-4H-38L-16-32H-30L-10-62H-20Z', fill),
  );
}

export function leaf(x: number, y: number, scale: number, degrees: number, fill: string): string {
  return at(
    x,
    y,
    scale,
    degrees,
    shape('M0 0C-34-26-26-72 0-100C26-72 34-26 0 0', fill),
    line('M0 0V-78', '#ffffff45', 2),
  );
}

/** A rolling horizon at about height `y`, filled to the bottom. */
export function hills(y: number, rise: number, fill: string): string {
  return shape(`M0 ${y}Q160 ${y - rise} 320 ${y}T640 ${y}V360H0Z`, fill);
}

/** A whole picture, over a wash from `top` to `bottom`. */
export function scene(top: string, bottom: string, ...parts: string[]): string {
  const wash = `<linearGradient id="wash" x2="0.15" y2="1"><stop stop-color="${top}"/><stop offset="1" stop-color="${bottom}"/></linearGradient>`;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}">${wash}${box(0, 0, WIDTH, HEIGHT, 'url(#wash)')}${parts.join('')}</svg>`;
}
