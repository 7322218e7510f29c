//! Vectors of four 64-bit lanes, as both field kernels use them.

use std::arch::x86_64::_mm256_blendv_epi8 as blend;

pub type Lanes = std::arch::x86_64::__m256i;

/// All ones or all zeros in each lane.
pub type Mask = Lanes;

/// Four field elements, as they are stored.
pub type Packed = [Lanes; 5];

pub const fn splat(value: u64) -> Lanes {
    bytemuck::must_cast([value; 4])
}

/// `b` in the lanes of `mask`, and `a` in the others.
#[inline]
#[target_feature(enable = "avx2")]
pub fn select<const N: usize>(mask: Mask, mut a: [Lanes; N], b: &[Lanes; N]) -> [Lanes; N] {
    for i in 0..N {
        a[i] = blend(a[i], b[i], mask);
    }
    a
}
