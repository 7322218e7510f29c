//! Our own ristretto255 arithmetic, four points at a time. It has not been audited.
//!
//! dalek spreads one point's coordinates over the lanes and decodes with scalar code. With
//! thousands of independent points, a lane for each is about three times as fast.
//!
//! This module is compiled once for each kernel. Its parent supplies the `field`, and says whether
//! the processor can run it. It is safe Rust but for one block here and two in each parent.

mod bulk;
mod comb;
mod constants;
mod encoding;
mod pippenger;
mod point;
mod root;
mod sign;

use curve25519_dalek::{RistrettoPoint, Scalar};

use super::{available, field};
use pippenger::Digits;

/// Calls a function that needs nothing but AVX2.
macro_rules! with_avx2 {
    ($function:path, $($argument:ident),*) => {{
        assert!(available());
        #[allow(unsafe_code)]
        // SAFETY: the processor has just been checked, and either kernel implies AVX2.
        let result = unsafe { $function($($argument),*) };
        result
    }};
}

#[cfg(test)]
mod tests;

#[derive(Clone)]
pub struct Points {
    blocks: Vec<point::Block>,
    len: usize,
    /// Whether every Z is 1, as it is after decoding.
    affine: bool,
}

impl Points {
    pub fn identity(len: usize) -> Self {
        Self { blocks: with_avx2!(bulk::identity, len), len, affine: true }
    }

    pub fn decompress(encodings: &[[u8; 32]]) -> Option<Self> {
        let blocks = with_avx2!(bulk::decompress, encodings)?;
        Some(Self { blocks, len: encodings.len(), affine: true })
    }

    pub fn compress(&self) -> Vec<[u8; 32]> {
        let (blocks, len) = (&self.blocks, self.len);
        with_avx2!(bulk::compress, blocks, len)
    }

    pub fn add(&mut self, other: &Self, negate: bool) {
        self.affine = false;
        let (sums, others) = (&mut self.blocks, &other.blocks);
        with_avx2!(bulk::add, sums, others, negate);
    }

    pub fn weighted_sums(&self, weights: &[u128]) -> Vec<RistrettoPoint> {
        self.products(weights.len(), &Digits::new(weights.iter().map(|&low| [low, 0]), 128))
    }

    pub fn multiscalar_mul(&self, scalars: &[Scalar]) -> RistrettoPoint {
        let halves = scalars.iter().map(|scalar| bytemuck::must_cast(scalar.to_bytes()));
        self.products(scalars.len(), &Digits::new(halves, 253))[0]
    }

    fn products(&self, len: usize, digits: &Digits) -> Vec<RistrettoPoint> {
        if !self.affine {
            let decoded = Self::decompress(&self.compress()).expect("sums stay in the group");
            return decoded.products(len, digits);
        }
        let (blocks, count) = (&self.blocks, self.len / len);
        with_avx2!(bulk::products, blocks, count, len, digits)
    }
}

pub struct Bases(Vec<comb::Table>);

impl Bases {
    pub fn decompress(encodings: &[[u8; 32]]) -> Option<Self> {
        let blocks = &Points::decompress(encodings)?.blocks;
        Some(Self(with_avx2!(bulk::tables, blocks)))
    }

    pub fn multiples(&self, scalars: &[Scalar]) -> Vec<[u8; 32]> {
        let tables = &self.0;
        with_avx2!(bulk::multiples, tables, scalars)
    }

    pub fn multiscalar_mul(&self, scalars: &[Scalar]) -> RistrettoPoint {
        let tables = &self.0;
        with_avx2!(bulk::multiscalar_mul, tables, scalars)
    }
}
