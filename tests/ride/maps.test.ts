import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { Command } from 'commander';
import { describe, expect, test, vi } from 'vitest';
import { buildCity, generateCity } from '#core/ride.js';
import { asRefusal } from '../../protocol/errors.ts';
import { readCityFile, writeCityFile } from '../../server/modules/ride/city-file.ts';
import { addMapCommands } from '../../server/modules/ride/cli/maps.ts';
import { readGraphTables } from '../../server/modules/ride/import/graph-tables.ts';
import { readOsm } from '../../server/modules/ride/import/osm.ts';
import { scanPbf } from '../../server/modules/ride/import/osm-pbf.ts';
import { readTripEnds } from '../../server/modules/ride/import/places.ts';
import { tempDir } from '../support/folders.ts';
import { sharedData } from '../support/shared-data.ts';

const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

/** The rider is at a. Driver 1 is at b, 560 m away across a river; driver 2 is at c, on her bank. */
const RIVER = {
  nodes: 'id,lon,lat\na,0,0\nb,0.005,0\nc,0,0.01\nd,0.005,0.01\n',
  edges: 'from,to,length_m\na,c,1112\nc,a,1112\nc,d,556\nd,c,556\nb,d,1112\nd,b,1112\n',
  drivers: 'id,lon,lat\nDriver 1,0.005,0\nDriver 2,0,0.01\n',
  riders: 'id,lon,lat\nRider 1,0.0001,0\n',
};

function write(contents) {
  const dir = tempDir();
  return Object.fromEntries(
    Object.entries(contents).map(([name, content]) => {
      writeFileSync(join(dir, name), content);
      return [name, join(dir, name)];
    }),
  );
}

const flags = (paths) => Object.entries(paths).flatMap(([name, path]) => [`--${name}`, path]);

/** Runs a command in this process. */
async function ride(...args) {
  const command = new Command('ride');
  addMapCommands(command);
  const spies = ['log', 'error'].map((name) =>
    vi.spyOn(console, name).mockImplementation(() => {}),
  );
  try {
    await command.parseAsync(args, { from: 'user' });
    const [stdout, stderr] = spies.map((spy) => spy.mock.calls.join('\n'));
    return { stdout, stderr, json: args.includes('--json') && JSON.parse(stdout) };
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
}

const match = (changes, ...more) =>
  ride('match', ...flags(write({ ...RIVER, ...changes })), '--json', ...more);

describe('ride match', () => {
  test.each([
    ['table', 'Driver 2'],
    ['s1', 'Driver 1'],
    ['s2', 'Driver 1'],
    ['s3', 'Driver 1'],
    ['s3 --embed 4', 'Driver 2'],
  ])('%s picks %s', async (mode, driver) => {
    const { json } = await match({}, '--mode', ...mode.split(' '));
    expect(json).toEqual({ matches: [{ rider: 'Rider 1', driver }] });
  });

  test('a rider whom nobody can reach gets no driver', async () => {
    const none = { matches: [{ rider: 'Rider 1', driver: null }] };
    expect((await match({ drivers: 'id,lon,lat\n' }, '--mode', 's2')).json).toEqual(none);
    expect((await match({ edges: 'from,to,length_m\na,c,1112\nb,d,1112\n' })).json).toEqual(none);
  });

  test.each([
    [{ riders: 'id,lon,lat\nr,0,0\ns,1,1' }, /riders row 3: rider "s" at 1, 1: .*off the map/],
    [{ drivers: 'id,lon,lat\nd,0.01,0' }, /row 2: .*"lon" and "lat" swapped/],
    [{ drivers: 'id,lon,lat\nd,0,0\nd,0,0' }, /row 3: the id "d" is also in row 2/],
    [{ nodes: 'id,lon,lat\na,0,north' }, /nodes row 2: "lat" is "north"/],
    [{ nodes: 'id,lon,lat\na,181,0' }, /"lon" is "181"; it needs decimal degrees/],
    [{ nodes: 'id,lon\na,0' }, /the header has no column "lat"/],
    [{ nodes: 'id,lon,lat\n' }, /nodes has no junctions/],
    [{ nodes: RIVER.nodes.replace('d,0.005', 'd,50') }, /span 5560 km.*stray junction/],
    [{ edges: 'from,to,length_m\na,z,5' }, /edges row 2: "to" is "z", which is not an id in/],
    [{ edges: 'from,to,length_m\na,c,-5' }, /row 2: the length is "-5"/],
    [{ edges: 'from,to,length_m\na,c' }, /row 2: the length is empty/],
    [{ edges: 'from,to,length_m\na,c,1,112' }, /row 2: it has 4 cells/],
    [{ edges: 'from;to;length_m\na;c;1,112' }, /"1,112" is ambiguous/],
    [{ edges: 'from,to,length_m\n' }, /edges has no roads/],
  ])('refuses %j', async (changes, message) => {
    await expect(match(changes)).rejects.toThrow(message);
  });

  test('table tells apart drivers beyond its reach, unless the unit was chosen', async () => {
    const far = {
      nodes: 'id,lon,lat\na,0,0\nb,0,1\nc,0,1.1\n',
      edges: 'from,to,length_m\nb,a,112000\nc,b,12000\n',
      drivers: 'id,lon,lat\nfurther,0,1.1\nfar,0,1\n',
      riders: `id,lon,lat\n${Array.from({ length: 20 }, (_, at) => `r${at},0,0`).join('\n')}`,
    };
    const { json, stderr } = await match(far);
    expect(json.matches.map(({ driver }) => driver)).toEqual(Array(20).fill('far'));
    expect(stderr).toMatch(/within 25575 m.*: 20\..*--unit 100\.\n.*--unit 400\.$/);
    expect((await match(far, '--unit', '25')).stderr).toMatch(/: 20\. Each got a driver at random/);
  });

  test('says when cells are too large to tell drivers apart', async () => {
    expect((await match({}, '--cell', '2000')).stderr).toMatch(/tied.*: 1\..*--cell is 2000 m/);
    expect((await match({})).stderr).toBe('');
  });

  test('a zone too wide for the modulus names a unit that fits', async () => {
    const wide = { nodes: `${RIVER.nodes}e,0,0.3\n`, edges: `${RIVER.edges}e,c,32000\n` };
    await expect(match(wide, '--mode', 's2')).rejects.toThrow(
      /too wide for the modulus.*unit of 33 m/,
    );
    const { json } = await match(wide, '--mode', 's2', '--unit', '33');
    expect(json.matches[0].driver).toBe('Driver 1');
  });
});

test.each([
  ['u,v,key,length\na,b,0,1112.400\nb,a,0,556.250', [1112, 556]],
  ['from,to,length_m\na,b,"1,112"\nb,a,556', [1112, 556]],
  ['from;to;length_m\na;b;1.112\nb;a;556,4', [1112, 556]],
  ['From\tTo\tLength (m)\na\tb\t1 112,4\nb\ta\t556,250', [1112, 556]],
])('reads the lengths of %j', async (edges, lengths) => {
  const paths = write({ nodes: 'osmid;y;x\na;0;0\nb;0;0,005\nunused;1;1', edges });
  const { positions, roads, warnings } = await readGraphTables(paths.nodes, paths.edges);
  expect([...positions]).toEqual([0, 0, 0.005, 0]);
  expect([roads[2], roads[5]]).toEqual(lengths);
  expect(warnings).toEqual(['Junctions with no road, left out: 1.']);
});

test('an id written as 12.0 is the junction 12', async () => {
  const { nodes, edges } = write({
    nodes: 'id,lon,lat\n12,0,0\n7.0,0,0',
    edges: 'from,to,length_m\n12.0,7,5',
  });
  expect([...(await readGraphTables(nodes, edges)).roads]).toEqual([0, 1, 5]);
});

describe('an OpenStreetMap extract', () => {
  const xml = readFileSync(fixture('village.osm'), 'utf8');
  const pbf = readFileSync(fixture('village.osm.pbf'));

  test.each(['village.osm', 'village.osm.pbf', 'village-plain.osm.pbf', 'gzip'])(
    'gives the roads that a taxi may use, from %s',
    async (name) => {
      const { positions, roads } = await readOsm(
        name === 'gzip' ? write({ osm: gzipSync(xml) }).osm : fixture(name),
      );
      const thousandths = [...positions].map((degrees) => Math.round(1000 * degrees));
      expect(thousandths).toEqual([-1, -1, 1, -1, 1, 1, -1, 1, 3, 1, 5, 1, -1, 3]);
      const ends = ['01', '10', '12', '23', '30', '24', '42', '45', '54', '36', '63'];
      expect([...roads]).toEqual(ends.flatMap(([from, to]) => [Number(from), Number(to), 222]));
    },
  );

  test('is cut to bounds, and its credit goes into the city', async () => {
    const out = join(tempDir(), 'city.bin');
    await ride(
      'city',
      '--osm',
      fixture('village.osm.pbf'),
      '--bounds=-1,-1,0.002,0.002',
      '--out',
      out,
    );
    expect((await readCityFile(out)).info()).toMatchObject({
      name: 'village',
      junctions: 4,
      credit: expect.stringContaining('OpenStreetMap'),
    });
  });

  test.each([
    ['', /is empty/],
    ['BZh91AY', /unpack it first/],
    ['<gpx></gpx>', /line 1: the outer element is not <osm>/],
    [xml.slice(0, 700), /line \d+: this is not well-formed XML/],
    [xml.replace('lon="0.003"', 'lon=""'), /line 9: "lon" is missing/],
    ['<!DOCTYPE osm [<!ENTITY a "b">]><osm>&a;</osm>', /not well-formed XML/],
    [xml.replaceAll('highway', 'waterway'), /no road that is open to cars/],
    [xml.replace(/<node.*/g, ''), /none of its roads has two nodes/],
    [pbf.subarray(0, 300), /damaged: it is cut short/],
    [gzipSync(xml).subarray(0, 99), /damaged gzip/],
  ])('is refused when broken (%#)', async (osm, message) => {
    await expect(readOsm(write({ osm }).osm)).rejects.toThrow(message);
  });

  test('is read or refused whichever byte of it is changed', () => {
    const plain = readFileSync(fixture('village-plain.osm.pbf'));
    let refusals = 0;
    for (const at of plain.keys()) {
      for (const byte of [0, 0x7f, 0xff]) {
        try {
          scanPbf(Uint8Array.from(plain).with(at, byte), { node() {}, way() {} });
        } catch (error) {
          if (!asRefusal(error)) throw error;
          refusals++;
        }
      }
    }
    expect(refusals).toBeGreaterThan(500);
  });
});

test('an operator imports a city, draws zones and embeds it', async () => {
  const generated = generateCity(1);
  const [positions, roads] = [generated.positions(), generated.roads()];
  const lines = (length, line) => Array.from({ length }, (_, at) => line(at)).join('\n');
  const { junctions } = generated.info();
  const place = (at) => positions.subarray(2 * (at % junctions)).slice(0, 2);
  const { trips, ...graph } = write({
    nodes: `id,lon,lat\n${lines(junctions, (at) => `${at},${place(at)}`)}\nspur,${place(0)}`,
    edges: `from,to,length_m\n${lines(roads.length / 3, (at) => roads.slice(3 * at, 3 * at + 3))}\n0,spur,5`,
    trips: `pickup_lon,pickup_lat,dropoff_lon,dropoff_lat\n0,0,,\n${lines(1000, (at) => `${place(at)},${place(7 * at)}`)}`,
  });
  const out = join(tempDir(), 'city.bin');
  const trial = ['--trips', trips, '--drivers', '10', '--json'];

  const made = await ride('city', ...flags(graph), '--cell', '300', '--out', out, ...trial);
  expect(made.stderr).toContain(`Left out 1 of ${junctions + 1} junctions`);
  expect(made.stderr).toContain('Left out 1 of 1001 pickups');
  const { trades } = made.json;
  expect(trades.map(({ cellMetres }) => cellMetres)).toEqual([150, 250, 300, 500]);
  expect(trades[0].table.extraMetres).toBeLessThan(trades[3].table.extraMetres);
  expect(trades[0].tableBytes).toBeGreaterThan(trades[3].tableBytes);

  const zoning = ['zones', out, '--trips', trips, '--days'];
  await expect(ride(...zoning, '21')).rejects.toThrow('47.6 rides a day in the whole city');
  const { zones } = (await ride(...zoning, '2', '--json')).json;
  expect(zones.length).toBeGreaterThan(3);
  expect(Math.min(...zones.map(({ ridesADay }) => ridesADay))).toBeGreaterThanOrEqual(50);

  const { before, after } = (await ride('embed', out, '--dimensions', '4', ...trial)).json;
  expect(after.extraMetres).toBeLessThan(before.extraMetres);
  expect((await readCityFile(out)).info()).toMatchObject({
    junctions,
    cellMetres: 300,
    zones: zones.length,
    dimensions: 4,
  });
});

test('a damaged city file is named', async () => {
  const path = join(tempDir(), 'city.bin');
  await writeCityFile(path, generateCity(1));
  writeFileSync(path, readFileSync(path).subarray(0, -1));
  await expect(readCityFile(path)).rejects.toThrow(/city\.bin: the city file is damaged/);
});

test('on Manhattan with 100 drivers, table adds at most 0.8 of what an exact straight line does', async ({
  skip,
}) => {
  const [nodes, edges, trips] = ['manhattan_nodes', 'manhattan_edges', 'nyc_trips'].map((name) =>
    sharedData(`mobility/${name}.csv`, skip),
  );
  const { positions, roads } = await readGraphTables(nodes, edges);
  const city = buildCity(positions, roads, '', '', 250, 25, true);
  const [pickups, dropoffs] = [
    await readTripEnds(trips, city, 'pickup'),
    await readTripEnds(trips, city, 'dropoff'),
  ];
  const { table, exactLine } = city.quality(pickups.junctions, dropoffs.junctions, 100, 3000);
  expect(table.extraMetres / exactLine.extraMetres).toBeLessThanOrEqual(0.8);
});
