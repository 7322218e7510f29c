//! How much further the matched driver has to drive than the best one would.
//!
//! This runs in the clear, on the values that the modes encrypt.

use rand_core::Rng;

use super::plane::distance;
use super::{City, UNREACHABLE};
use crate::error::within;
use crate::matching::MAX_DRIVERS;
use crate::{RideError, random};

/// A match is close if it costs less than this many extra metres, as in the paper.
const CLOSE_METRES: u32 = 500;
const MAX_REQUESTS: usize = 100_000;

/// One way to pick a driver, over many requests. Tied drivers count equally.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Score {
    /// The mean road distance beyond the best driver's.
    pub extra_metres: f64,
    /// The share of matches within 500 m of the best.
    pub close_share: f64,
}

/// Three ways to pick, on the same requests.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Quality {
    /// The paper's: a straight line between exact positions, without cells.
    pub exact_line: Score,
    /// `table`.
    pub table: Score,
    /// S1, S2 and S3: from the driver's cell, by the embedding if the city has one.
    pub bfv: Score,
}

/// Each request has a rider at one of `pickups`, and `drivers` drivers each at one of `dropoffs`.
pub fn measure(
    city: &City,
    (pickups, dropoffs): (&[u32], &[u32]),
    (drivers, requests): (usize, usize),
    rng: &mut impl Rng,
) -> Result<Quality, RideError> {
    within("the number of drivers", drivers, 1, MAX_DRIVERS)?;
    within("the number of requests", requests, 1, MAX_REQUESTS)?;
    if pickups.is_empty() || dropoffs.is_empty() {
        return Err(RideError::Request("there is no trip to measure on"));
    }
    pickups.iter().chain(dropoffs).try_for_each(|&junction| city.check_junction(junction))?;

    let mut scores = [Score::default(); 3];
    for _ in 0..requests {
        let rider = random::choose(pickups, rng);
        let fleet: Vec<_> = (0..drivers).map(|_| random::choose(dropoffs, rng) as usize).collect();
        let metres = city.metres_to(rider)?;
        if fleet.iter().any(|&at| metres[at] == UNREACHABLE) {
            return Err(RideError::NoRoute);
        }
        let best = fleet.iter().map(|&at| metres[at]).min().unwrap_or(0);
        let (values, cells) = (city.table_values(&metres), city.junction_cells());
        let measures: [&dyn Fn(usize) -> f64; 3] = [
            &|at| distance(city.points[at], city.points[rider as usize]),
            &|at| values[cells[at] as usize].into(),
            &|at| city.squared_units(cells[at], rider) as f64,
        ];
        for (score, measure) in scores.iter_mut().zip(measures) {
            let tied = least(&fleet, measure);
            let weight = 1.0 / (tied.len() as f64 * requests as f64);
            for extra in tied.into_iter().map(|at| metres[at] - best) {
                score.extra_metres += weight * f64::from(extra);
                score.close_share += weight * f64::from(extra < CLOSE_METRES);
            }
        }
    }
    let [exact_line, table, bfv] = scores;
    Ok(Quality { exact_line, table, bfv })
}

fn least(fleet: &[usize], measure: &dyn Fn(usize) -> f64) -> Vec<usize> {
    let values: Vec<_> = fleet.iter().map(|&at| measure(at)).collect();
    let least = values.iter().copied().fold(f64::MAX, f64::min);
    fleet.iter().zip(values).filter(|&(_, value)| value == least).map(|(&at, _)| at).collect()
}
