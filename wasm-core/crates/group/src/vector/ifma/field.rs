//! Four elements of GF(2^255 − 19) at once, one in each 64-bit lane. Nothing here branches on them.
//!
//! An element is five limbs of 51 bits. The multiplier reads only 52, which a sum of two limbs can
//! pass. So every result is carried, and its limbs are below 2^51 + 2^15.

use std::arch::x86_64::{
    _mm256_add_epi64 as add, _mm256_and_si256 as and, _mm256_slli_epi64 as left,
    _mm256_srli_epi64 as right, _mm256_sub_epi64 as subtract,
};

use bytemuck::must_cast;

use super::product;
pub(super) use super::square_both;
use crate::vector::simd::{Lanes, Mask, Packed, select, splat};

const LIMB_MASK: u64 = (1 << 51) - 1;

#[derive(Clone, Copy)]
pub struct Field(pub(super) [Lanes; 5]);

/// The limbs of high·2^128 + low, without bit 255.
const fn limbs(high: u128, low: u128) -> [u64; 5] {
    const fn cut(bits: u128) -> u64 {
        bits as u64 & LIMB_MASK
    }
    [cut(low), cut(low >> 51), cut(low >> 102 | high << 26), cut(high >> 25), cut(high >> 76)]
}

/// Cuts every limb to size and returns what was above each.
#[inline]
#[target_feature(enable = "avx2")]
pub fn overflows(z: &mut [Lanes; 5]) -> [Lanes; 5] {
    let mut above = *z;
    for (limb, above) in z.iter_mut().zip(&mut above) {
        (*limb, *above) = (and(*limb, splat(LIMB_MASK)), right::<51>(*limb));
    }
    above
}

#[inline]
#[target_feature(enable = "avx2")]
fn times_19(x: Lanes) -> Lanes {
    add(x, add(left::<1>(x), left::<4>(x)))
}

#[inline]
#[target_feature(enable = "avx2")]
fn carried(mut z: [Lanes; 5]) -> Field {
    let above = overflows(&mut z);
    z[0] = add(z[0], times_19(above[4]));
    for i in 1..5 {
        z[i] = add(z[i], above[i - 1]);
    }
    Field(z)
}

/// The limbs of 2p − x. None goes below zero.
#[inline]
#[target_feature(enable = "avx2")]
fn complement(mut x: [Lanes; 5]) -> [Lanes; 5] {
    for (i, limb) in x.iter_mut().enumerate() {
        *limb = subtract(splat(2 * (LIMB_MASK - if i == 0 { 18 } else { 0 })), *limb);
    }
    x
}

impl Field {
    pub const fn constant(high: u128, low: u128) -> Self {
        let [a, b, c, d, e] = limbs(high, low);
        Self([splat(a), splat(b), splat(c), splat(d), splat(e)])
    }

    /// Ignores bit 255 and accepts values from p up.
    pub fn from_bytes(bytes: &[[u8; 32]; 4]) -> Self {
        let lanes = must_cast::<_, [[u128; 2]; 4]>(*bytes).map(|[low, high]| limbs(high, low));
        Self(std::array::from_fn(|i| must_cast(lanes.map(|limbs| limbs[i]))))
    }

    #[target_feature(enable = "avx2")]
    pub fn to_bytes(self) -> [[u8; 32]; 4] {
        let limbs: [[u64; 4]; 5] = must_cast(self.canonical());
        must_cast([0, 1, 2, 3].map(|lane| {
            let [a, b, c, d, e] = limbs.map(|limb| u128::from(limb[lane]));
            [a | b << 51 | c << 102, c >> 26 | d << 25 | e << 76]
        }))
    }

    /// The limbs of the one representative below p.
    #[target_feature(enable = "avx2")]
    pub fn canonical(&self) -> [Lanes; 5] {
        // The value is below 2p, and it is at least p exactly when adding 19 reaches 2^255.
        let (mut z, mut excess) = (self.0, splat(19));
        for limb in z {
            excess = right::<51>(add(limb, excess));
        }
        let mut carry = times_19(excess);
        for limb in &mut z {
            let sum = add(*limb, carry);
            (*limb, carry) = (and(sum, splat(LIMB_MASK)), right::<51>(sum));
        }
        z
    }

    #[inline]
    pub fn pack(&self) -> Packed {
        self.0
    }

    #[inline]
    pub fn unpack(packed: &Packed) -> Self {
        Self(*packed)
    }

    /// Unpacks, and negates in the lanes of `mask`.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn unpack_signed(packed: &Packed, mask: Mask) -> Self {
        carried(select(mask, *packed, &complement(*packed)))
    }

    #[inline]
    pub fn times(&self, other: &Self) -> Self {
        product(self, other)
    }

    #[inline]
    pub fn squared(&self) -> Self {
        product(self, self)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn plus(&self, other: &Self) -> Self {
        let mut z = self.0;
        for (limb, other) in z.iter_mut().zip(other.0) {
            *limb = add(*limb, other);
        }
        carried(z)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&Self(complement(other.0)))
    }

    #[target_feature(enable = "avx2")]
    pub fn negated(&self) -> Self {
        carried(complement(self.0))
    }

    /// `other` in the lanes of `mask`.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn or_where(&self, mask: Mask, other: &Self) -> Self {
        Self(select(mask, self.0, &other.0))
    }
}

/// What the shared tests need to know of the limbs.
#[cfg(test)]
pub mod shape {
    use super::{Field, must_cast};

    pub const LIMBS: usize = 5;

    /// The largest limb of a product and of a sum, for a limb of this size.
    pub fn bounds(size: u64) -> [u64; 2] {
        [size + (1 << 15) - 1; 2]
    }

    impl Field {
        pub fn from_limbs(limbs: [[u64; 4]; LIMBS]) -> Self {
            Self(must_cast(limbs))
        }

        pub fn limbs(&self) -> [[u64; 4]; LIMBS] {
            must_cast(self.0)
        }
    }

    pub type Sum = Field;
}
