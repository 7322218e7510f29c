//! Vectors whose straight-line distance is close to road distance, for S1, S2 and S3.
//!
//! Each cell gets a vector to start from and each junction one to arrive at. Two sets are needed
//! because one-way streets make road distance asymmetric. They start as map coordinates, and
//! stochastic gradient descent lowers (‖from − to‖ − road)², mostly over near pairs: those decide
//! a match.

use rand_core::Rng;

use super::{City, Parts, Point, UNREACHABLE};
use crate::error::within;
use crate::{RideError, random};

pub(super) const MAX_DIMENSIONS: usize = 16;
/// Keeps every squared distance far inside 64 bits.
pub(super) const MAX_COORDINATE: i32 = 1 << 24;
const MAX_JUNCTIONS: usize = 100_000;

/// Near pairs are drawn from this many junctions around each one.
const NEIGHBOURHOOD: usize = 2048;
const NEAR_PAIRS: usize = 160;
/// Distances from and to a few junctions keep far drivers looking far.
const LANDMARKS: usize = 8;
const ROUNDS: u32 = 30;
const FIRST_RATE: f32 = 0.25;

/// Coordinates in metres, one vector after another.
#[derive(Clone)]
pub(super) struct Embedding {
    pub dimensions: usize,
    pub cells: Vec<i32>,
    pub junctions: Vec<i32>,
}

impl Embedding {
    pub fn of_cell(&self, cell: u32) -> &[i32] {
        &self.cells[cell as usize * self.dimensions..][..self.dimensions]
    }

    pub fn of_junction(&self, junction: u32) -> &[i32] {
        &self.junctions[junction as usize * self.dimensions..][..self.dimensions]
    }
}

struct Pair {
    cell: u32,
    junction: u32,
    metres: u32,
}

impl City {
    /// Fits vectors of 2 to 16 dimensions. More fit better, and fewer drivers share a ciphertext.
    pub fn with_embedding(&self, dimensions: usize, rng: &mut impl Rng) -> Result<Self, RideError> {
        within("the number of dimensions", dimensions, 2, MAX_DIMENSIONS)?;
        within("the number of junctions to embed", self.points.len(), 1, MAX_JUNCTIONS)?;
        let mut pairs = self.sample_pairs(rng);
        random::shuffle(&mut pairs, rng);
        let mut cells = start(&self.cell_centres, dimensions, rng);
        let mut junctions = start(&self.points, dimensions, rng);

        for round in 0..ROUNDS {
            let left = (ROUNDS - round) as f32 / ROUNDS as f32;
            for pair in &pairs {
                let from = &mut cells[pair.cell as usize * dimensions..][..dimensions];
                let to = &mut junctions[pair.junction as usize * dimensions..][..dimensions];
                descend(from, to, pair.metres as f32, FIRST_RATE * left * left);
            }
        }

        let whole = |values: Vec<f32>| -> Vec<i32> {
            let rounded = values.into_iter().map(|metres| metres.round() as i32);
            rounded.map(|metres| metres.clamp(-MAX_COORDINATE, MAX_COORDINATE)).collect()
        };
        let embedding = Embedding { dimensions, cells: whole(cells), junctions: whole(junctions) };
        Self::from_parts(Parts { embedding: Some(embedding), ..self.parts.clone() })
    }

    fn sample_pairs(&self, rng: &mut impl Rng) -> Vec<Pair> {
        let (graph, count) = (self.graph(), self.points.len() as u32);
        let mut pairs = Vec::new();
        let mut add = |from: u32, junction, metres| {
            if metres != UNREACHABLE {
                pairs.push(Pair { cell: self.junction_cells()[from as usize], junction, metres });
            }
        };
        for junction in 0..count {
            let mut near = Vec::with_capacity(NEIGHBOURHOOD);
            graph.arriving.search(junction, |from, metres, _| {
                near.push((from, metres));
                near.len() < NEIGHBOURHOOD
            });
            for _ in 0..NEAR_PAIRS {
                let share = random::fraction(rng);
                let (from, metres) = near[(share * share * share * near.len() as f64) as usize];
                add(from, junction, metres);
            }
        }
        for _ in 0..LANDMARKS {
            let landmark = random::below(count.into(), rng) as u32;
            for (other, metres) in (0..).zip(graph.leaving.search(landmark, |_, _, _| true)) {
                add(landmark, other, metres);
            }
            for (other, metres) in (0..).zip(graph.arriving.search(landmark, |_, _, _| true)) {
                add(other, landmark, metres);
            }
        }
        pairs
    }
}

/// The other axes start a little off zero, where their gradient would vanish.
fn start(points: &[Point], dimensions: usize, rng: &mut impl Rng) -> Vec<f32> {
    let mut values = Vec::with_capacity(points.len() * dimensions);
    for point in points {
        values.extend(point.map(|metres| metres as f32));
        values.extend((2..dimensions).map(|_| (random::fraction(rng) * 100.0 - 50.0) as f32));
    }
    values
}

fn descend(from: &mut [f32], to: &mut [f32], metres: f32, rate: f32) {
    let length = from.iter().zip(&*to).map(|(a, b)| (a - b) * (a - b)).sum::<f32>().sqrt();
    let pull = rate * (length - metres) / length.max(1.0);
    for (a, b) in from.iter_mut().zip(to) {
        let step = pull * (*a - *b);
        *a -= step;
        *b += step;
    }
}
