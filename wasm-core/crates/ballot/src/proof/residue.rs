//! Constant-time arithmetic modulo the group order ℓ, for the proof's inner loops.
//!
//! A proof takes 64 products for each ad. dalek's `Scalar` unpacks, reduces twice and packs again
//! in every one; here values stay in limbs, and a product is one Montgomery reduction or none.

use std::hint::black_box;
use std::ops::{Add, Mul, Sub};

use curve25519_dalek::Scalar;
use subtle::{Choice, ConditionallySelectable};
use zeroize::DefaultIsZeroes;

// WebAssembly has no 128-bit product.
#[cfg(target_pointer_width = "64")]
mod width {
    pub type Limb = u64;
    pub type Double = u128;
}
#[cfg(not(target_pointer_width = "64"))]
mod width {
    pub type Limb = u32;
    pub type Double = u64;
}
use width::{Double, Limb};

const LIMBS: usize = 256 / Limb::BITS as usize;
const ORDER: Residue = Residue::from_halves(0x14def9dea2f79cd65812631a5cf5d3ed, 1 << 124);
/// 2^512 mod ℓ.
const R_SQUARED: Residue =
    Residue::from_halves(0xd00e1ba768859347a40611e3449c0f01, 0x0399411b7c309a3dceec73d217f5be65);
/// −1/ℓ modulo the limb size.
const MINUS_INVERSE: Limb = 0xd2b51da312547e1b_u128 as Limb;

/// An integer below ℓ.
#[derive(Clone, Copy, Default)]
pub struct Residue([Limb; LIMBS]);

impl DefaultIsZeroes for Residue {}

/// A multiplier, held as its value times 2^256 so that products come out in plain form.
#[derive(Clone, Copy, Default)]
pub struct Factor(Residue);

impl DefaultIsZeroes for Factor {}

/// A sum of up to 2^24 products of a 128-bit weight and a residue, not yet reduced.
#[derive(Clone, Copy, Default)]
pub struct ProductSum([Double; LIMBS + LIMBS / 2]);

/// The low and high limbs of a + b·c + carry.
#[inline(always)]
fn multiply_add(a: Limb, b: Limb, c: Limb, carry: Limb) -> (Limb, Limb) {
    let wide = Double::from(a) + Double::from(b) * Double::from(c) + Double::from(carry);
    (wide as Limb, (wide >> Limb::BITS) as Limb)
}

impl Residue {
    pub const ZERO: Self = Self([0; LIMBS]);

    const fn from_halves(low: u128, high: u128) -> Self {
        let mut limbs = [0; LIMBS];
        let mut i = 0;
        while i < LIMBS / 2 {
            limbs[i] = (low >> (i as u32 * Limb::BITS)) as Limb;
            limbs[i + LIMBS / 2] = (high >> (i as u32 * Limb::BITS)) as Limb;
            i += 1;
        }
        Self(limbs)
    }

    pub fn to_scalar(self) -> Scalar {
        let mut bytes = [0; 32];
        bytes.copy_from_slice(self.0.map(Limb::to_le_bytes).as_flattened());
        Scalar::from_bytes_mod_order(bytes)
    }

    /// The barrier keeps the compiler from turning the mask into a branch.
    #[inline(always)]
    fn masked(self, mask: Limb) -> Self {
        let mask = black_box(mask);
        Self(self.0.map(|limb| limb & mask))
    }

    #[inline(always)]
    fn wrapping_add(mut self, other: Self) -> Self {
        let mut carry = 0;
        for (limb, other) in self.0.iter_mut().zip(other.0) {
            (*limb, carry) = multiply_add(*limb, other, 1, carry);
        }
        self
    }
}

impl From<u128> for Residue {
    fn from(value: u128) -> Self {
        Self::from_halves(value, 0)
    }
}

impl From<&Scalar> for Residue {
    fn from(scalar: &Scalar) -> Self {
        let halves = scalar.as_bytes().as_chunks().0;
        Self::from_halves(u128::from_le_bytes(halves[0]), u128::from_le_bytes(halves[1]))
    }
}

impl ConditionallySelectable for Residue {
    #[inline(always)]
    fn conditional_select(a: &Self, b: &Self, choice: Choice) -> Self {
        Self(std::array::from_fn(|i| Limb::conditional_select(&a.0[i], &b.0[i], choice)))
    }
}

impl Sub for Residue {
    type Output = Self;

    /// Right whenever the difference is in −ℓ..ℓ, so subtracting ℓ reduces a value below 2ℓ.
    #[inline(always)]
    fn sub(mut self, other: Self) -> Self {
        let mut carry = 1;
        for (limb, other) in self.0.iter_mut().zip(other.0) {
            (*limb, carry) = multiply_add(*limb, !other, 1, carry);
        }
        self.wrapping_add(ORDER.masked(carry.wrapping_sub(1)))
    }
}

impl Add for Residue {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.wrapping_add(other).sub(ORDER)
    }
}

impl Factor {
    pub fn new(scalar: &Scalar) -> Self {
        Residue::from(scalar).into()
    }
}

impl From<Residue> for Factor {
    fn from(value: Residue) -> Self {
        Self(&Self(R_SQUARED) * value)
    }
}

impl Mul<Residue> for &Factor {
    type Output = Residue;

    /// Montgomery's product. ℓ leaves three spare bits, so the running value needs no extra limb.
    #[inline(always)]
    fn mul(self, other: Residue) -> Residue {
        let factor = &self.0.0;
        let mut t = [0; LIMBS];
        for limb in other.0 {
            let (low, mut product_carry) = multiply_add(t[0], limb, factor[0], 0);
            let multiple = low.wrapping_mul(MINUS_INVERSE);
            let (_, mut order_carry) = multiply_add(low, multiple, ORDER.0[0], 0);
            for j in 1..LIMBS {
                let column;
                (column, product_carry) = multiply_add(t[j], limb, factor[j], product_carry);
                (t[j - 1], order_carry) = multiply_add(column, multiple, ORDER.0[j], order_carry);
            }
            t[LIMBS - 1] = product_carry + order_carry;
        }
        Residue(t).sub(ORDER)
    }
}

impl ProductSum {
    #[inline(always)]
    pub fn add(&mut self, weight: u128, value: &Residue) {
        for (i, &limb) in Residue::from(weight).0[..LIMBS / 2].iter().enumerate() {
            let mut carry = 0;
            for j in 0..LIMBS {
                let low;
                (low, carry) = multiply_add(0, limb, value.0[j], carry);
                self.0[i + j] += Double::from(low);
            }
            self.0[i + LIMBS] += Double::from(carry);
        }
    }

    pub fn reduce(self) -> Scalar {
        let mut bytes = [0; 64];
        let mut carry = 0;
        let columns = self.0.into_iter().chain([0]);
        for (limb, column) in bytes.chunks_exact_mut(size_of::<Limb>()).zip(columns) {
            carry += column;
            limb.copy_from_slice(&(carry as Limb).to_le_bytes());
            carry >>= Limb::BITS;
        }
        Scalar::from_bytes_mod_order_wide(&bytes)
    }
}

#[cfg(test)]
mod tests {
    use rand_chacha::ChaCha20Rng;
    use rand_core::SeedableRng;

    use super::*;

    fn samples() -> Vec<Scalar> {
        let mut rng = ChaCha20Rng::seed_from_u64(1);
        let edges = [0, 1, 2, u64::MAX.into(), u128::MAX].map(Scalar::from);
        let random = (0..60).map(|_| Scalar::random(&mut rng));
        edges.into_iter().flat_map(|edge| [edge, -edge]).chain(random).collect()
    }

    #[test]
    fn sums_differences_and_products_match_dalek_and_are_fully_reduced() {
        let samples = samples();
        for (a, b) in samples.iter().flat_map(|a| samples.iter().map(move |b| (a, b))) {
            let (x, y) = (Residue::from(a), Residue::from(b));
            for (ours, dalek) in [(x + y, a + b), (x - y, a - b), (&Factor::new(a) * y, a * b)] {
                assert_eq!(ours.0, Residue::from(&dalek).0);
                assert_eq!(ours.to_scalar(), dalek);
            }
        }
    }

    #[test]
    fn a_long_unreduced_sum_matches_dalek() {
        let (mut ours, mut dalek) = (ProductSum::default(), Scalar::ZERO);
        for (i, value) in samples().iter().cycle().take(5000).enumerate() {
            let weight = u128::MAX >> (i % 3 * 50);
            ours.add(weight, &value.into());
            dalek += Scalar::from(weight) * value;
        }
        assert_eq!(ours.reduce(), dalek);
    }
}
