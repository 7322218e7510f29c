//! Our own ristretto255 arithmetic, four points at a time. It has not been audited.
//!
//! dalek spreads one point's coordinates over the lanes and decodes with scalar code. With
//! thousands of independent points, a lane for each is about three times as fast.
//!
//! It is safe Rust but for three blocks in this file.

mod bulk;
mod comb;
mod constants;
mod encoding;
mod field;
mod pippenger;
mod point;
mod root;

use std::arch::asm;
use std::arch::x86_64::__m256i;

use curve25519_dalek::{RistrettoPoint, Scalar};

use pippenger::Digits;

pub fn available() -> bool {
    is_x86_feature_detected!("avx2")
}

/// Calls a function that needs nothing but AVX2.
macro_rules! with_avx2 {
    ($function:path, $($argument:ident),*) => {{
        assert!(available());
        #[allow(unsafe_code)]
        // SAFETY: the processor has just been checked.
        let result = unsafe { $function($($argument),*) };
        result
    }};
}

/// The value unchanged, but the compiler must hold it in a register here and assume nothing of it.
#[inline]
#[target_feature(enable = "avx2")]
#[allow(unsafe_code)]
fn in_register(mut lanes: __m256i) -> __m256i {
    // SAFETY: there are no instructions, only a comment that names the register.
    unsafe { asm!("/* {} */", inout(ymm_reg) lanes, options(nomem, nostack, preserves_flags)) };
    lanes
}

/// The same reference, but the compiler must read through it again.
#[inline(always)]
#[allow(unsafe_code)]
fn reread<T>(value: &T) -> &T {
    let mut pointer = std::ptr::from_ref(value);
    // SAFETY: there are no instructions, so the pointer is still `value`.
    unsafe {
        asm!("/* {} */", inout(reg) pointer, options(readonly, nostack, preserves_flags));
        &*pointer
    }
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
