//! The tag field: the `q²` elements `i₀ + i₁·X^(D/2)`. As `q` is 3 mod 4, it is a field.

use zeroize::Zeroize;

use super::{Poly, zq};
use crate::params::D;

/// An element of the tag field.
#[derive(Clone, Zeroize)]
#[zeroize(drop)]
pub struct Tag(pub [u64; 2]);

impl Tag {
    /// `(i₀ - i₁·X^(D/2)) / (i₀² + i₁²)`.
    pub fn inverse(&self) -> Self {
        let [real, imaginary] = self.0;
        let scale = zq::invert(zq::add(zq::mul(real, real), zq::mul(imaginary, imaginary)));
        Self([zq::mul(real, scale), zq::mul(zq::sub(0, imaginary), scale)])
    }

    pub fn to_poly(&self) -> Poly {
        let mut poly = Poly::zero();
        [poly.0[0], poly.0[D / 2]] = self.0;
        poly
    }

    pub fn times(&self, x: &Poly) -> Poly {
        let [real, imaginary] = self.0;
        let turned = [zq::sub(0, imaginary), imaginary];
        (0..D)
            .map(|k| zq::add(zq::mul(real, x.0[k]), zq::mul(turned[k / (D / 2)], x.0[k ^ (D / 2)])))
            .collect()
    }
}
