//! The ring `Z_q[X]/(X^d + 1)`.

mod dispatch;
mod ntt;
mod prime;
mod product;
mod spares;
mod tag;
pub mod zq;

use std::ops::{Add, Neg, Sub};

use self::dispatch::vectorised;
pub use self::product::{Spectrum, dot, product};
use self::spares::Spares;
pub use self::tag::Tag;
use crate::params::{D, GADGET_BITS, WIDTH};

static SPARES: Spares<u64> = Spares::new(D, 128);

/// `D` coefficients in `[0, q)`, the constant one first. Many are secret, so all are wiped.
#[cfg_attr(test, derive(PartialEq))]
pub struct Poly(pub Box<[u64]>);

impl Drop for Poly {
    fn drop(&mut self) {
        SPARES.give(&mut self.0);
    }
}

impl Clone for Poly {
    fn clone(&self) -> Self {
        let mut copy = Self::zero();
        copy.0.copy_from_slice(&self.0);
        copy
    }
}

impl FromIterator<u64> for Poly {
    fn from_iter<I: IntoIterator<Item = u64>>(source: I) -> Self {
        let mut poly = Self::zero();
        let mut filled = 0;
        for (place, x) in poly.0.iter_mut().zip(source) {
            *place = x;
            filled += 1;
        }
        assert_eq!(filled, D);
        poly
    }
}

impl Poly {
    pub fn zero() -> Self {
        Self(SPARES.take())
    }

    pub fn from_signed(coefficients: impl IntoIterator<Item = i64>) -> Self {
        coefficients.into_iter().map(zq::from_signed).collect()
    }

    pub fn centred(&self) -> impl Iterator<Item = i64> {
        self.0.iter().map(|&x| zq::centre(x))
    }

    /// Whether every coefficient is in `[-bound, bound)`. It does not show which one is not.
    pub fn is_within(&self, bound: i64) -> bool {
        vectorised(
            #[inline(always)]
            |_| self.centred().fold(true, |all, x| all & (-bound <= x) & (x < bound)),
        )
    }

    /// Adds `c·x`, where `c` is the sum of these monomials.
    pub fn plus(mut self, c: &[Monomial], x: &Self) -> Self {
        for &Monomial(exponent) in c {
            let (wrapped, shifted) = self.0.split_at_mut(exponent % D);
            let (low, high) = x.0.split_at(shifted.len());
            let ((up, added), (down, taken)) = if exponent < D {
                ((shifted, low), (wrapped, high))
            } else {
                ((wrapped, high), (shifted, low))
            };
            vectorised(
                #[inline(always)]
                |_| {
                    for (sum, &x) in up.iter_mut().zip(added) {
                        *sum = zq::add(*sum, x);
                    }
                    for (sum, &x) in down.iter_mut().zip(taken) {
                        *sum = zq::sub(*sum, x);
                    }
                },
            );
        }
        self
    }

    /// Subtracts `c·x`.
    pub fn minus(self, c: &[Monomial], x: &Self) -> Self {
        c.iter().fold(self, |sum, &Monomial(exponent)| sum.plus(&[Monomial(exponent ^ D)], x))
    }

    /// Coefficients 0 and `D/2`: the part that lies in the tag field.
    pub fn trace(&self) -> Tag {
        Tag([self.0[0], self.0[D / 2]])
    }
}

/// `X^w` for `w < 2D`. As `X^D = -1`, these are the monomials with either sign.
#[derive(Clone, Copy)]
pub struct Monomial(pub usize);

/// `G(s) = Σ 2^(13j)·s[2+j]`.
pub fn gadget(s: &[Poly; WIDTH]) -> Poly {
    let digits = &s[2..];
    let term =
        |j: usize, digit: &Poly, k: usize| i128::from(zq::centre(digit.0[k])) << (GADGET_BITS * j);
    (0..D)
        .map(|k| zq::reduce(digits.iter().enumerate().map(|(j, digit)| term(j, digit, k)).sum()))
        .collect()
}

impl Add<&Self> for Poly {
    type Output = Self;

    fn add(self, other: &Self) -> Self {
        self.plus(&[Monomial(0)], other)
    }
}

impl Sub<&Self> for Poly {
    type Output = Self;

    fn sub(self, other: &Self) -> Self {
        self.minus(&[Monomial(0)], other)
    }
}

impl Neg for Poly {
    type Output = Self;

    fn neg(self) -> Self {
        Self::zero() - &self
    }
}
