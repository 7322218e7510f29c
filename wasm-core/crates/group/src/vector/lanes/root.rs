//! The inverse square root, which is nearly all the cost of decoding or encoding a point.

use std::arch::x86_64::_mm256_or_si256 as or;

use super::constants::{ONE, SQRT_M1};
use super::field::{Field, square_both};
use crate::vector::simd::Mask;

/// ±1/√w for both w, and the lanes in which w is a nonzero square. Zero gives zero.
#[target_feature(enable = "avx2")]
pub fn inverse_roots(w: &[Field; 2]) -> [(Field, Mask); 2] {
    // ones_k = w^(2^k − 1), on the way to r = w^((p − 5)/8) = w^(2^252 − 3).
    let ones_2 = step(w, 1, w);
    let ones_5 = step(&step(&ones_2, 2, &ones_2), 1, w);
    let ones_10 = step(&ones_5, 5, &ones_5);
    let ones_20 = step(&ones_10, 10, &ones_10);
    let ones_50 = step(&step(&ones_20, 20, &ones_20), 10, &ones_10);
    let ones_100 = step(&ones_50, 50, &ones_50);
    let ones_250 = step(&step(&ones_100, 100, &ones_100), 50, &ones_50);
    let r = step(&ones_250, 2, w);
    [corrected(&r[0], &w[0]), corrected(&r[1], &w[1])]
}

/// base^(2^shift)·factor.
#[target_feature(enable = "avx2")]
fn step(base: &[Field; 2], shift: usize, factor: &[Field; 2]) -> [Field; 2] {
    let mut first = base[0];
    let mut second = base[1];
    square_both(&mut first, &mut second, shift);
    [first.times(&factor[0]), second.times(&factor[1])]
}

/// w·r² = w^((p − 1)/4) is ±1 for a square and ±√−1 otherwise.
#[target_feature(enable = "avx2")]
fn corrected(r: &Field, w: &Field) -> (Field, Mask) {
    let check = w.times(&r.squared());
    let (is_one, is_minus_one) = (check.equals(&ONE), check.equals(&ONE.negated()));
    (r.or_where(is_minus_one, &r.times(&SQRT_M1)), or(is_one, is_minus_one))
}
