//! A block's database, laid out in the order of the scan.
//!
//! A row is 66 polynomials: 64 of records (`M`) and the two giant digits (`E`). In NTT form every
//! entry of a product stands alone, so the matrix is cut into tiles: 32 neighbouring entries,
//! modulo one prime, of every polynomial. `ρ` permutes entries within a tile, so a tile is a whole
//! unit of work, and the selectors that it needs fit in the first-level cache.
//!
//! A tile is stored as three streams, `[stream][row][term div 3]`, which the scan reads side by
//! side: a core keeps more reads in flight on three streams than on one.

use bytemuck::{Pod, Zeroable};

use super::rns::Narrow;
use super::slab::Slab;
use crate::lanes::BABY_STEPS;
use crate::ring::{N, NARROW, Prime};
use crate::wire::GIANT_DIGITS;
use crate::{Params, PirError};

pub const TILE_WIDTH: usize = 32;
pub const TILES_PER_PRIME: usize = N / TILE_WIDTH;
pub const TILES: usize = NARROW.len() * TILES_PER_PRIME;
pub const TERMS: usize = BABY_STEPS + GIANT_DIGITS;
pub const STREAMS: usize = 3;

/// One polynomial's centred entries in one tile.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Line(pub [i32; TILE_WIDTH]);

/// One row's terms in one stream of one tile.
pub type Run = [Line; TERMS / STREAMS];

pub fn prime_of(tile: usize) -> Prime {
    NARROW[tile / TILES_PER_PRIME]
}

/// Cuts a polynomial into one line for each tile.
#[inline(always)]
pub fn scatter<'a>(poly: &Narrow, mut lines: impl Iterator<Item = &'a mut Line>) {
    for (prime, residues) in NARROW.into_iter().zip(poly) {
        for (entries, line) in residues.as_chunks::<TILE_WIDTH>().0.iter().zip(&mut lines) {
            for (centred, &entry) in line.0.iter_mut().zip(entries) {
                *centred = prime.centre(entry);
            }
        }
    }
}

pub struct Matrix {
    runs: Slab<Run>,
    rows: usize,
}

/// One row's runs, `[tile][stream]`, so that threads can fill different rows.
pub struct RowMut<'a>(Vec<&'a mut Run>);

fn rows(params: &Params) -> usize {
    params.symbols() / BABY_STEPS
}

impl Matrix {
    pub fn new(params: &Params) -> Result<Self, PirError> {
        let rows = rows(params);
        Ok(Self { runs: Slab::new(TILES * STREAMS * rows)?, rows })
    }

    pub fn rows_mut(&mut self) -> Vec<RowMut<'_>> {
        let mut rows: Vec<_> = (0..self.rows).map(|_| RowMut(Vec::new())).collect();
        for stream in self.runs.chunks_mut(self.rows) {
            rows.iter_mut().zip(stream).for_each(|(row, run)| row.0.push(run));
        }
        rows
    }

    /// Rows that keep nothing of what is stored in them.
    pub fn discarded_rows(params: &Params) -> Vec<RowMut<'static>> {
        (0..rows(params)).map(|_| RowMut(Vec::new())).collect()
    }

    pub fn tile(&self, tile: usize) -> [&[Run]; STREAMS] {
        std::array::from_fn(|stream| {
            &self.runs[(tile * STREAMS + stream) * self.rows..][..self.rows]
        })
    }

    pub fn as_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.runs)
    }
}

impl RowMut<'_> {
    #[inline(always)]
    pub fn store(&mut self, term: usize, poly: &Narrow) {
        let tiles = self.0.chunks_mut(STREAMS);
        scatter(poly, tiles.map(|runs| &mut runs[term % STREAMS][term / STREAMS]));
    }
}
