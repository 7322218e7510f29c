//! The four-lane arithmetic, applied to whole vectors.

use std::sync::atomic::{AtomicBool, Ordering};

use curve25519_dalek::{RistrettoPoint, Scalar};

use super::comb::{self, Signs, Table};
use super::encoding::{self, BLOCKS, RUN};
use super::pippenger::{self, Digits};
use super::point::{Block, Point};
use crate::vector::threads;

/// Runs that are worth handing to another thread.
const GRAIN: usize = 64;

#[target_feature(enable = "avx2")]
pub fn identity(len: usize) -> Vec<Block> {
    vec![Point::IDENTITY.pack(); BLOCKS * len.div_ceil(RUN)]
}

/// Whole runs of points with Z = 1.
#[target_feature(enable = "avx2")]
pub fn decompress(encodings: &[[u8; 32]]) -> Option<Vec<Block>> {
    let all_valid = AtomicBool::new(true);
    let runs = threads::map(encodings.len().div_ceil(RUN), GRAIN, |i| {
        let (blocks, valid) = encoding::decode(threads::piece(encodings, RUN, i));
        if !valid {
            all_valid.store(false, Ordering::Relaxed);
        }
        blocks
    });
    all_valid.into_inner().then(|| runs.into_flattened())
}

#[target_feature(enable = "avx2")]
pub fn compress(blocks: &[Block], len: usize) -> Vec<[u8; 32]> {
    encode_runs(len, GRAIN, |i| Point::unpack(&blocks[i]))
}

/// The first `len` encodings of `block(0)`, `block(1)` and so on, in whole runs.
#[target_feature(enable = "avx2")]
fn encode_runs(len: usize, grain: usize, block: impl Fn(usize) -> Point + Sync) -> Vec<[u8; 32]> {
    let run = |i| encoding::encode(&std::array::from_fn(|k| block(BLOCKS * i + k)));
    let mut encodings =
        threads::map(len.div_ceil(RUN), grain, run).into_flattened().into_flattened();
    encodings.truncate(len);
    encodings
}

#[target_feature(enable = "avx2")]
pub fn add(sums: &mut [Block], others: &[Block], negate: bool) {
    for (sum, other) in sums.iter_mut().zip(others) {
        let other = Point::unpack(other);
        *sum = Point::unpack(sum).plus(&if negate { other.negated() } else { other }).pack();
    }
}

/// The product of `digits` with each of `count` runs of `len` points, whose Z must be 1.
#[target_feature(enable = "avx2")]
pub fn products(
    blocks: &[Block],
    count: usize,
    len: usize,
    digits: &Digits,
) -> Vec<RistrettoPoint> {
    let addends = threads::map(blocks.len(), 16 * GRAIN, |i| Point::unpack(&blocks[i]).addend());
    (0..count).map(|run| pippenger::product(&addends, run * len, digits)).collect()
}

#[target_feature(enable = "avx2")]
pub fn tables(blocks: &[Block]) -> Vec<Table> {
    blocks.iter().map(|block| Table::new(&Point::unpack(block))).collect()
}

#[target_feature(enable = "avx2")]
pub fn multiples(tables: &[Table], scalars: &[Scalar]) -> Vec<[u8; 32]> {
    encode_runs(scalars.len(), usize::MAX, |i| {
        comb::multiply(&[(&tables[i], &Signs::new(threads::piece(scalars, 4, i)))])
    })
}

#[target_feature(enable = "avx2")]
pub fn multiscalar_mul(tables: &[Table], scalars: &[Scalar]) -> RistrettoPoint {
    let signs: Vec<_> = scalars.chunks(4).map(Signs::new).collect();
    let terms: Vec<_> = tables.iter().zip(&signs).collect();
    // Eight tables fit the second-level cache, where every round finds them again.
    let sum = terms.chunks(8).fold(Point::IDENTITY, |sum, terms| sum.plus(&comb::multiply(terms)));
    encoding::to_dalek(&sum).iter().sum()
}
