//! Small cities, and one request with every party's state in view.

use std::collections::BTreeMap;

use blindtab_ride::map::{City, Graph, Position, Road, Settings};
use blindtab_ride::matching::{self, Candidate, Combiner, Mode, Pick, Reply, Rider};

use crate::rng;

/// Metres east and north of 0°, 0°.
pub fn at(east: f64, north: f64) -> Position {
    Position::from_degrees(east / 111_195.0, north / 111_195.0).unwrap()
}

pub fn graph(points: &[(f64, f64)], roads: &[(u32, u32, u32)]) -> Graph {
    let positions = points.iter().map(|&(east, north)| at(east, north)).collect();
    let roads = roads.iter().map(|&(from, to, metres)| Road { from, to, metres }).collect();
    Graph::new(positions, roads).unwrap()
}

/// `side` × `side` junctions joined by two-way streets, numbered row by row.
pub fn grid(side: u32, block: u32, settings: Settings) -> City {
    let place = |n: u32| (f64::from(n % side * block), f64::from(n / side * block));
    let points: Vec<_> = (0..side * side).map(place).collect();
    let east = (0..side * side).filter(|n| n % side + 1 < side).map(|n| (n, n + 1));
    let north = (0..side * (side - 1)).map(|n| (n, n + side));
    let roads: Vec<_> =
        east.chain(north).flat_map(|(a, b)| [(a, b, block), (b, a, block)]).collect();
    City::new(graph(&points, &roads), settings).unwrap()
}

/// Junctions spread over the city.
pub fn fleet(city: &City, count: usize) -> Vec<u32> {
    (0..count).map(|n| (n * 197 % city.junction_cells().len()) as u32).collect()
}

pub struct Round<'a> {
    pub city: &'a City,
    pub mode: Mode,
    pub junction: u32,
    pub rider: Rider<'a>,
    pub request: Vec<u8>,
    /// By seat: the driver's cell and her reply.
    pub drivers: BTreeMap<u32, (u32, Reply)>,
}

impl<'a> Round<'a> {
    pub fn new(city: &'a City, mode: Mode, junction: u32, drivers: &[u32]) -> Self {
        let rng = &mut rng(junction.into());
        let (rider, request) = Rider::ask(city, mode, junction, rng).unwrap();
        let rider = Rider::from_bytes(city, &rider.to_bytes()).unwrap();
        let seats = matching::assign_seats(city, mode, drivers.len(), rng).unwrap();
        let drivers = (seats.into_iter().zip(drivers))
            .map(|(seat, &at)| (seat, city.cell_of(at).unwrap()))
            .map(|(seat, cell)| {
                (seat, (cell, matching::reply(city, &request, seat, cell, rng).unwrap()))
            })
            .collect();
        Self { city, mode, junction, rider, request, drivers }
    }

    pub fn seats(&self) -> Vec<u32> {
        self.drivers.keys().copied().collect()
    }

    pub fn reply_of(&mut self, seat: u32) -> &mut Vec<u8> {
        &mut self.drivers.get_mut(&seat).unwrap().1.bytes
    }

    pub fn answer(&self, seats: &[u32]) -> Vec<u8> {
        let mut combiner = Combiner::new(self.city, &self.request).unwrap();
        for seat in seats {
            combiner.add(*seat, &self.drivers[seat].1.bytes).unwrap();
        }
        combiner.finish(&mut rng(7))
    }

    pub fn pick(&self, seats: &[u32]) -> Pick {
        self.rider.pick(&self.answer(seats), &mut rng(8)).unwrap()
    }

    /// Halves spoiled batches until none is left. Also gives the number of answers that took.
    pub fn bisect(&self) -> (Vec<Candidate>, u32) {
        let (mut waiting, mut found, mut answers) = (vec![self.seats()], Vec::new(), 0);
        while let Some(seats) = waiting.pop() {
            let Pick { candidates, retry } = self.pick(&seats);
            found.extend(candidates);
            waiting.extend(retry);
            answers += 1;
        }
        (found, answers)
    }

    /// What each seat's distance should be, by plain arithmetic.
    pub fn expected(&self) -> BTreeMap<u32, f64> {
        let city = self.city;
        let values = city.table_values(&city.metres_to(self.junction).unwrap());
        let units = |cell: u32| match self.mode {
            Mode::Table => f64::from(values[cell as usize]),
            _ => (city.squared_units(cell, self.junction) as f64).sqrt(),
        };
        let unit = f64::from(city.settings().unit_metres);
        self.drivers.iter().map(|(&seat, &(cell, _))| (seat, unit * units(cell))).collect()
    }
}

pub fn by_seat(candidates: &[Candidate]) -> BTreeMap<u32, f64> {
    candidates.iter().map(|found| (found.seat, found.metres)).collect()
}
