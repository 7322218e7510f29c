//! Constant-time multiples of fixed points by secret scalars, with Hamburg's signed combs
//! ("Fast and compact elliptic-curve cryptography", 2012): 64 additions and 15 doublings each.
//!
//! A scalar is written as Σ ±2^i over 256 places. Place i = 64·comb + 16·tooth + round.

use std::arch::x86_64::{
    _mm256_and_si256 as and, _mm256_cmpeq_epi64 as equal, _mm256_or_si256 as or,
    _mm256_set1_epi64x as broadcast, _mm256_srlv_epi64 as right, _mm256_xor_si256 as xor,
};
use std::hint::black_box;
use std::sync::LazyLock;

use bytemuck::must_cast;
use curve25519_dalek::Scalar;
use zeroize::Zeroize;

use super::field::Field;
use super::point::{Addend, Point};
use crate::vector::simd::{Lanes, Packed, splat};

const COMBS: usize = 4;
const TEETH: usize = 4;
const ROUNDS: usize = 16;
/// The top tooth is always +; the other half of the sums are these negated.
const SUMS: usize = 1 << (TEETH - 1);

/// For four points and each comb, every sum of its teeth, as an addend and its Z. 5 KB a point.
pub struct Table([[[Packed; 4]; SUMS]; COMBS]);

/// Four scalars' signs: bit i of a lane is set for +2^i. One vector for each comb.
pub struct Signs([Lanes; COMBS]);

impl Signs {
    /// k = Σ (2·s_i − 1)·2^i for s = (k + 2^256 − 1)/2 mod ℓ. Lanes without a scalar take 0.
    pub fn new(scalars: &[Scalar]) -> Self {
        static ALL_ONES: LazyLock<Scalar> =
            LazyLock::new(|| Scalar::from_bytes_mod_order([0xff; 32]));
        let mut words = [[0u64; 4]; COMBS];
        for lane in 0..4 {
            let mut signs = (scalars.get(lane).unwrap_or(&Scalar::ZERO) + *ALL_ONES).div_by_2();
            for (word, bytes) in words.iter_mut().zip(signs.as_bytes().as_chunks().0) {
                word[lane] = u64::from_le_bytes(*bytes);
            }
            signs.zeroize();
        }
        Self(must_cast(words))
    }
}

impl Drop for Signs {
    fn drop(&mut self) {
        self.0.zeroize();
    }
}

impl Table {
    #[target_feature(enable = "avx2")]
    pub fn new(points: &Point) -> Self {
        let mut table = [[[[splat(0); 5]; 4]; SUMS]; COMBS];
        let mut next = *points;
        for comb in &mut table {
            let mut sums = [Point::IDENTITY; SUMS];
            let mut steps = [Point::IDENTITY; TEETH];
            for (tooth, step) in steps.iter_mut().enumerate() {
                sums[0] = sums[0].plus(&if tooth + 1 == TEETH { next } else { next.negated() });
                // Turning a tooth from − to + adds it twice.
                *step = next.shifted(1);
                next = step.shifted(ROUNDS - 1);
            }
            for i in 1..SUMS {
                sums[i] = sums[i & (i - 1)].plus(&steps[i.trailing_zeros() as usize]);
            }
            for (entry, sum) in comb.iter_mut().zip(&sums) {
                let Addend([a, b, c]) = sum.addend();
                *entry = [a, b, c, sum.z.pack()];
            }
        }
        Self(table)
    }
}

/// In each lane, the sum over `terms` of its scalar times its point. The terms share doublings.
#[target_feature(enable = "avx2")]
pub fn multiply(terms: &[(&Table, &Signs)]) -> Point {
    let mut sum = Point::IDENTITY;
    for round in (0..ROUNDS).rev() {
        for (table, signs) in terms {
            for (sums, &signs) in table.0.iter().zip(&signs.0) {
                let (mut index, last) = (splat(0), TEETH - 1);
                let tooth = |i: usize| right(signs, broadcast((ROUNDS * i + round - i) as i64));
                for i in 0..last {
                    index = or(index, and(tooth(i), splat(1 << i)));
                }
                let negate = equal(and(tooth(last), splat(1 << last)), splat(0));
                let [a, b, c, z] = lookup(sums, xor(index, and(negate, splat(SUMS as u64 - 1))));
                sum = sum.plus_addend(&Addend([a, b, c]), &sum.z.times(&Field::unpack(&z)), negate);
            }
        }
        sum = sum.shifted(round.min(1));
    }
    sum
}

/// Each lane's entry. Every entry is read.
#[inline]
#[target_feature(enable = "avx2")]
fn lookup(sums: &[[Packed; 4]; SUMS], index: Lanes) -> [Packed; 4] {
    let mut masks = [index; SUMS];
    for (i, mask) in masks.iter_mut().enumerate() {
        *mask = equal(index, splat(i as u64));
    }
    // The barrier keeps the compiler from turning the masks into branches or masked loads.
    let masks = black_box(masks);
    let mut found = [[splat(0); 5]; 4];
    for (word, found) in found.as_flattened_mut().iter_mut().enumerate() {
        for (entry, &mask) in sums.iter().zip(&masks) {
            *found = or(*found, and(entry.as_flattened()[word], mask));
        }
    }
    found
}
