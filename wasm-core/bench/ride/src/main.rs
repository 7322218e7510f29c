//! One request in each mode and in the paper's layout, with every party's time and bytes.
//! Each run's distances are checked against the plaintext.

mod ours;
mod paper;

use std::error::Error;

use blindtab_bench::{option, time};
use blindtab_ride::map::{City, Graph, Position, Road, Settings};
use blindtab_ride::matching::{Mode, parameters};
use serde_json::{Map, Value, json};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Drivers reply in turns of this many, which bounds the memory.
const TURN: usize = 128;
const RIDER: u32 = 2222;

/// What one request cost, in CPU milliseconds and bytes. Times include encoding and parsing.
#[derive(Clone, Copy, Default)]
struct Cost {
    ask_ms: f64,
    drivers_ms: f64,
    server_ms: f64,
    pick_ms: f64,
    rider_up: usize,
    rider_down: usize,
    driver_down: usize,
    driver_up: usize,
}

impl Cost {
    fn to_json(self, drivers: usize) -> Value {
        json!({
            "ask_ms": self.ask_ms,
            "driver_ms": self.drivers_ms / drivers as f64,
            "server_ms": self.server_ms,
            "pick_ms": self.pick_ms,
            "total_ms": self.ask_ms + self.drivers_ms + self.server_ms + self.pick_ms,
            "rider_up_bytes": self.rider_up,
            "rider_down_bytes": self.rider_down,
            "driver_down_bytes": self.driver_down,
            "driver_up_bytes": self.driver_up,
        })
    }
}

/// Runs `work`, and adds its time to `account`.
fn charge<T>(account: &mut f64, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let (result, timing) = time(work);
    *account += timing.cpu_ms;
    result
}

/// A grid with about as many junctions and cells as Manhattan: 4,500 and 880.
fn city() -> Result<City> {
    let (columns, count, block) = (45, 4500, 110);
    let degrees = |blocks: u32| f64::from(blocks * block) / 111_195.0;
    let positions = (0..count)
        .map(|n| Position::from_degrees(degrees(n % columns), degrees(n / columns)))
        .collect::<std::result::Result<_, _>>()?;
    let east = (0..count).filter(|n| n % columns + 1 < columns).map(|n| (n, n + 1));
    let roads = (east.chain((columns..count).map(|n| (n - columns, n))))
        .flat_map(|(a, b)| [(a, b), (b, a)])
        .map(|(from, to)| Road { from, to, metres: block })
        .collect();
    Ok(City::new(Graph::new(positions, roads)?, Settings::default())?)
}

fn main() -> Result<()> {
    let (city, drivers) = (city()?, option("--drivers").unwrap_or(1000));
    let cells: Vec<_> = (0..drivers).map(|n| (n * 197 % city.cell_count()) as u32).collect();
    // Tables that a process builds once are not part of a request.
    parameters();
    ours::run(&city, Mode::Table, &cells[..1])?;

    let mut figures = Map::new();
    for mode in Mode::ALL {
        figures.insert(mode.name().into(), ours::run(&city, mode, &cells)?.to_json(drivers));
    }
    for (name, cost) in ["paper_s2", "paper_s3"].into_iter().zip(paper::run(&city, &cells)?) {
        figures.insert(name.into(), cost.to_json(drivers));
    }
    println!("{}", Value::from(figures));
    Ok(())
}
