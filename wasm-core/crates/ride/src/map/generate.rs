//! A small city for demonstrations and tests. A river with two bridges and one-way streets make
//! the nearest driver by road differ from the nearest on the map.

use rand_chacha::ChaCha20Rng;
use rand_core::SeedableRng;

use super::plane::{METRES_PER_DEGREE, Point, distance};
use super::{City, Graph, Position, Road, Settings};
use crate::random;

const COLUMNS: u32 = 25;
const ROWS: u32 = 22;
const BLOCK_METRES: f64 = 120.0;
/// The river runs between this column and the next.
const WEST_BANK: u32 = 11;
const RIVER_METRES: f64 = 110.0;
const BRIDGES: [u32; 2] = [3, 18];
/// Open sea, so that the city is nobody's.
const CORNER: [f64; 2] = [-31.25, 42.75];
const METRES_PER_DEGREE_EAST: f64 = 81_640.0;

/// About 3 km by 2.5 km, in one zone. The same seed gives the same file everywhere.
pub fn generate(seed: u32) -> City {
    let rng = &mut ChaCha20Rng::seed_from_u64(seed.into());
    let blocks = || (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| (column, row)));
    let points: Vec<Point> = blocks()
        .map(|(column, row)| place(column, row).map(|at| at + 24.0 * random::fraction(rng)))
        .collect();

    let mut roads = Vec::new();
    let mut street = |a: (u32, u32), b: (u32, u32), line: u32| {
        if b.0 >= COLUMNS || b.1 >= ROWS || is_park(a) || is_park(b) {
            return;
        }
        let [from, to] = [a, b].map(|(column, row)| row * COLUMNS + column);
        let metres = distance(points[from as usize], points[to as usize]).round() as u32;
        // Of every three streets one is two-way, and the others run opposite ways.
        if line % 3 != 1 {
            roads.push(Road { from, to, metres });
        }
        if line % 3 != 2 {
            roads.push(Road { from: to, to: from, metres });
        }
    };
    for (column, row) in blocks() {
        if column != WEST_BANK || BRIDGES.contains(&row) {
            street((column, row), (column + 1, row), row);
        }
        street((column, row), (column, row + 1), if column == WEST_BANK { 0 } else { column });
        if column > WEST_BANK && column + row == WEST_BANK + 1 + BRIDGES[1] {
            street((column, row), (column + 1, row - 1), 0);
        }
    }

    let settings = Settings { name: "Two Bridges".into(), ..Settings::default() };
    let degrees = |&[east, north]: &Point| {
        let (lon, lat) = (east / METRES_PER_DEGREE_EAST, north / METRES_PER_DEGREE);
        Position::from_degrees(CORNER[0] + lon, CORNER[1] + lat)
    };
    (points.iter().map(degrees).collect::<Result<_, _>>())
        .and_then(|positions| Graph::new(positions, roads)?.largest_connected_part())
        .and_then(|graph| City::new(graph, settings))
        .expect("the constants above are inside every limit")
}

/// Streets follow the river's bend, and straighten away from it.
fn place(column: u32, row: u32) -> Point {
    let along = 2.0 * f64::from(row) / f64::from(ROWS - 1) - 1.0;
    let from_river = (f64::from(column) - f64::from(WEST_BANK) - 0.5).abs();
    let bend = 520.0 * along * (1.0 - along * along) * (1.0 - from_river / 13.0);
    let river = if column > WEST_BANK { RIVER_METRES } else { 0.0 };
    [f64::from(column) * BLOCK_METRES + river + bend, f64::from(row) * BLOCK_METRES]
}

fn is_park((column, row): (u32, u32)) -> bool {
    ((4..=5).contains(&column) && (10..=14).contains(&row))
        || ((16..=17).contains(&column) && (4..=5).contains(&row))
}
