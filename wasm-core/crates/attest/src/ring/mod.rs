//! The ring `Z_q[X]/(X^d + 1)`.

mod ntt;
mod prime;
mod product;
mod tag;
pub mod zq;

use std::ops::{Add, Neg, Sub};

use zeroize::Zeroize;

pub use self::product::{Spectrum, dot, product};
pub use self::tag::Tag;
use crate::params::{D, GADGET_BITS, WIDTH};

/// `D` coefficients in `[0, q)`, the constant one first. Many are secret, so all are wiped.
#[derive(Clone)]
#[cfg_attr(test, derive(PartialEq))]
pub struct Poly(pub Box<[u64]>);

impl Drop for Poly {
    fn drop(&mut self) {
        self.0.zeroize();
    }
}

impl FromIterator<u64> for Poly {
    fn from_iter<I: IntoIterator<Item = u64>>(source: I) -> Self {
        let mut coefficients = Vec::with_capacity(D);
        coefficients.extend(source);
        assert_eq!(coefficients.len(), D);
        Self(coefficients.into())
    }
}

impl Poly {
    pub fn zero() -> Self {
        Self(vec![0; D].into())
    }

    pub fn from_signed(coefficients: impl IntoIterator<Item = i64>) -> Self {
        coefficients.into_iter().map(zq::from_signed).collect()
    }

    pub fn centred(&self) -> impl Iterator<Item = i64> {
        self.0.iter().map(|&x| zq::centre(x))
    }

    /// Whether every coefficient is in `[-bound, bound)`. It does not show which one is not.
    pub fn is_within(&self, bound: i64) -> bool {
        self.centred().fold(true, |all, x| all & (-bound <= x) & (x < bound))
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
            up.iter_mut().zip(added).for_each(|(sum, &x)| *sum = zq::add(*sum, x));
            down.iter_mut().zip(taken).for_each(|(sum, &x)| *sum = zq::sub(*sum, x));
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
