//! Four elements of GF(2^255 − 19) at once, one in each 64-bit lane. Nothing here branches on them.
//!
//! An element is ten limbs of 26 and 25 bits in turn. The types carry the bounds: a [`Field`]'s
//! limbs are at most 1.01 times that size and a [`Loose`]'s 3.02 times. A product takes either,
//! since 19·3.02·2^26 < 2^32 fits the multiplier and no column exceeds 125·(3.02·2^26)² < 2^63.

use std::arch::x86_64::{
    _mm256_add_epi64 as add, _mm256_and_si256 as and, _mm256_mul_epu32 as multiply,
    _mm256_or_si256 as or, _mm256_slli_epi64 as left, _mm256_srli_epi64 as right,
    _mm256_sub_epi64 as subtract,
};
use std::hint::black_box;

use bytemuck::must_cast;

use super::{in_register, reread};
use crate::vector::simd::{Lanes, Mask, Packed, select, splat};

/// Repeats a block for each limb, so that every index in it is a constant.
macro_rules! each_limb {
    ($i:ident, $body:block) => { each_limb!($i, $body, 0 1 2 3 4 5 6 7 8 9) };
    ($i:ident, $body:block, $($n:literal)*) => { $({ let $i: usize = $n; $body })* };
}

#[derive(Clone, Copy)]
pub struct Limbs<const LOOSE: bool>([Lanes; 10]);

/// A product, or anything else that has been carried.
pub type Field = Limbs<false>;

/// A sum or difference of two [`Field`]s.
pub type Loose = Limbs<true>;

const ZERO: Field = Field::constant(0, 0);

/// Where limb `i` starts: ⌈25.5·i⌉.
const fn offset(i: usize) -> usize {
    (51 * i).div_ceil(2)
}

const fn limb_mask(i: usize) -> u64 {
    (1 << (26 - i % 2)) - 1
}

const fn twice_p(i: usize) -> u64 {
    2 * (limb_mask(i) - if i == 0 { 18 } else { 0 })
}

/// Limb `i` of high·2^128 + low. Limb 5 starts at bit 128, so none straddles the halves.
const fn limb(high: u128, low: u128, i: usize) -> u64 {
    (if i < 5 { low } else { high } >> (offset(i) % 128)) as u64 & limb_mask(i)
}

/// Cuts limb `i` to size and returns what was above it.
#[inline]
#[target_feature(enable = "avx2")]
fn overflow(z: &mut [Lanes; 10], i: usize) -> Lanes {
    let above = if i.is_multiple_of(2) { right::<26>(z[i]) } else { right::<25>(z[i]) };
    z[i] = and(z[i], splat(limb_mask(i)));
    above
}

/// Carries limbs of up to 63 bits, in two chains that run side by side.
macro_rules! carried {
    ($z:ident) => {{
        each_limb!(i, { $z[i + 1] = add($z[i + 1], overflow(&mut $z, i)) }, 0 4 1 5 2 6 3 7 4 8);
        let top = overflow(&mut $z, 9);
        $z[0] = add(add($z[0], top), add(left::<1>(top), left::<4>(top)));
        $z[1] = add($z[1], overflow(&mut $z, 0));
        Limbs($z)
    }};
}

/// The ten sums stay in registers and `a` is read from memory for each row. Left to itself the
/// compiler does the opposite, and its spills cost half as much time again.
#[inline(never)]
#[target_feature(enable = "avx2")]
fn product(mut a: &[Lanes; 10], b: &[Lanes; 10]) -> Field {
    let (mut z, nineteen) = (ZERO.0, in_register(splat(19)));
    each_limb!(j, {
        a = reread(a);
        // 2^255 = 19, and two odd limbs meet half a bit above each of their places.
        let wrapped = if j == 0 { b[j] } else { in_register(multiply(b[j], nineteen)) };
        each_limb!(i, {
            let y = if i + j >= 10 { wrapped } else { b[j] };
            let y = if i % 2 == 1 && j % 2 == 1 { add(y, y) } else { y };
            z[(i + j) % 10] = in_register(add(z[(i + j) % 10], multiply(a[i], y)));
        });
    });
    carried!(z)
}

/// Squares each element `count` times. A squaring must wait for the carries of the one before, so
/// the two take turns. It is [`product`] with each pair of limbs multiplied once, by up to 76: that
/// fits the multiplier for a [`Field`] alone.
#[inline(never)]
#[target_feature(enable = "avx2")]
pub fn square_both<'a>(mut current: &'a mut Field, mut waiting: &'a mut Field, count: usize) {
    for _ in 0..2 * count {
        let (element, mut z) = (black_box(&mut *current), ZERO.0);
        each_limb!(j, {
            let a = reread(&element.0);
            // a_j times 1 or 19, times 1, 2 or 4. The compiler drops those that are not used.
            let twice = in_register(add(a[j], a[j]));
            let plain = [a[j], twice, add(twice, twice)];
            let wrapped = if j < 5 {
                plain
            } else {
                let twice = in_register(multiply(a[j], *reread(&const { splat(38) })));
                [right::<1>(twice), twice, add(twice, twice)]
            };
            each_limb!(i, {
                if i <= j {
                    let doublings = usize::from(i < j) + i % 2 * (j % 2);
                    let y = if i + j >= 10 { wrapped[doublings] } else { plain[doublings] };
                    z[(i + j) % 10] = in_register(add(z[(i + j) % 10], multiply(a[i], y)));
                }
            });
        });
        *element = carried!(z);
        std::mem::swap(&mut current, &mut waiting);
    }
}

impl<const LOOSE: bool> Limbs<LOOSE> {
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn times<const OTHER: bool>(&self, other: &Limbs<OTHER>) -> Field {
        product(&self.0, &other.0)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn squared(&self) -> Field {
        self.times(self)
    }

    /// `other` in the lanes of `mask`.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn or_where(&self, mask: Mask, other: &Self) -> Self {
        Self(select(mask, self.0, &other.0))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn carried(&self) -> Field {
        let mut z = self.0;
        carried!(z)
    }

    /// The limbs of the one representative below p.
    #[target_feature(enable = "avx2")]
    pub fn canonical(&self) -> [Lanes; 10] {
        let mut z = self.carried().0;
        // The value is below 2p, and it is at least p exactly when adding 19 reaches 2^255.
        let (mut probe, mut excess) = (z, splat(19));
        each_limb!(i, {
            probe[i] = add(probe[i], excess);
            excess = overflow(&mut probe, i);
        });
        let mut carry = multiply(excess, splat(19));
        for i in 0..10 {
            z[i] = add(z[i], carry);
            carry = overflow(&mut z, i);
        }
        z
    }

    #[target_feature(enable = "avx2")]
    pub fn to_bytes(self) -> [[u8; 32]; 4] {
        let limbs: [[u64; 4]; 10] = must_cast(self.canonical());
        let mut halves = [[0u128; 2]; 4];
        for (lane, halves) in halves.iter_mut().enumerate() {
            each_limb!(i, { halves[i / 5] |= u128::from(limbs[i][lane]) << (offset(i) % 128) });
        }
        must_cast(halves)
    }
}

impl Field {
    pub const fn constant(high: u128, low: u128) -> Self {
        let mut limbs = [splat(0); 10];
        each_limb!(i, { limbs[i] = splat(limb(high, low, i)) });
        Self(limbs)
    }

    /// Ignores bit 255 and accepts values from p up.
    pub fn from_bytes(bytes: &[[u8; 32]; 4]) -> Self {
        let mut limbs = [[0; 4]; 10];
        for (lane, [low, high]) in must_cast::<_, [[u128; 2]; 4]>(*bytes).into_iter().enumerate() {
            each_limb!(i, { limbs[i][lane] = limb(high, low, i) });
        }
        Self(must_cast(limbs))
    }

    /// Two limbs to a lane.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn pack(&self) -> Packed {
        let mut packed = [splat(0); 5];
        each_limb!(i, { packed[i] = or(self.0[2 * i], left::<32>(self.0[2 * i + 1])) }, 0 1 2 3 4);
        packed
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn unpack(packed: &Packed) -> Self {
        let mut limbs = ZERO.0;
        for (i, &pair) in packed.iter().enumerate() {
            (limbs[2 * i], limbs[2 * i + 1]) =
                (and(pair, splat(u32::MAX.into())), right::<32>(pair));
        }
        Self(limbs)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn plus(&self, other: &Self) -> Loose {
        let mut z = self.0;
        each_limb!(i, { z[i] = add(z[i], other.0[i]) });
        Limbs(z)
    }

    /// Adds 2p first, so that no limb goes below zero.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn minus(&self, other: &Self) -> Loose {
        let mut z = self.0;
        each_limb!(i, { z[i] = subtract(add(z[i], splat(twice_p(i))), other.0[i]) });
        Limbs(z)
    }

    /// Unpacks, and negates in the lanes of `mask`.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn unpack_signed(packed: &Packed, mask: Mask) -> Loose {
        let mut negated = *packed;
        for (i, pair) in negated.iter_mut().enumerate() {
            *pair = subtract(splat(twice_p(2 * i) | twice_p(2 * i + 1) << 32), *pair);
        }
        Limbs(Self::unpack(&select(mask, *packed, &negated)).0)
    }

    #[target_feature(enable = "avx2")]
    pub fn negated(&self) -> Self {
        ZERO.minus(self).carried()
    }
}

/// What the shared tests need to know of the limbs.
#[cfg(test)]
pub mod shape {
    use super::{Limbs, must_cast};

    pub const LIMBS: usize = 10;

    /// The largest limb of a `Field` and of a `Loose`, for a limb of this size.
    pub fn bounds(size: u64) -> [u64; 2] {
        [size * 101 / 100, size * 302 / 100]
    }

    impl<const LOOSE: bool> Limbs<LOOSE> {
        pub fn from_limbs(limbs: [[u64; 4]; LIMBS]) -> Self {
            Self(must_cast(limbs))
        }

        pub fn limbs(&self) -> [[u64; 4]; LIMBS] {
            must_cast(self.0)
        }
    }

    pub type Sum = super::Loose;
}
