//! Zero and sign, as ristretto255 defines them (RFC 9496, section 4.1).

use std::arch::x86_64::{
    _mm256_and_si256 as and, _mm256_cmpeq_epi64 as equal, _mm256_or_si256 as or,
};

use super::field::Field;
use crate::vector::simd::{Mask, splat};

impl Field {
    #[target_feature(enable = "avx2")]
    pub fn equals(&self, other: &Self) -> Mask {
        let mut any = splat(0);
        for limb in self.minus(other).canonical() {
            any = or(any, limb);
        }
        equal(any, splat(0))
    }

    /// The odd representatives are negative.
    #[target_feature(enable = "avx2")]
    pub fn is_negative(&self) -> Mask {
        equal(and(self.canonical()[0], splat(1)), splat(1))
    }

    #[target_feature(enable = "avx2")]
    pub fn negated_where(&self, mask: Mask) -> Self {
        self.or_where(mask, &self.negated())
    }

    #[target_feature(enable = "avx2")]
    pub fn absolute(&self) -> Self {
        self.negated_where(self.is_negative())
    }
}
