//! The gadget trapdoor of Micciancio and Peikert: a ternary 2×5 matrix `R` with `b = -(1, a)·R`.
//!
//! A preimage is `p + (Rz, z)`, where `z` solves the gadget's equation. Alone, `(Rz, z)` would show
//! `R` in its covariance. The perturbation `p` has exactly the covariance that makes the sum round.

use std::array::from_fn;

use num_complex::Complex64;
use zeroize::Zeroizing;

use super::IssuerKey;
use super::fft::{Reals, Slots};
use super::gaussian::{gadget_preimage_vartime, integer_vartime, normals_vartime};
use crate::coins::Coins;
use crate::crs::A;
use crate::params::{
    CREDENTIAL_WIDTH, D, DIGITS, GADGET_WIDTH, ROUNDING_WIDTH, TRAPDOOR_NORM, WIDTH,
};
use crate::ring::{Poly, Spectrum, Tag, dot, product};

/// The variance that a credential has before it is rounded to integers.
pub const TOTAL: f64 = CREDENTIAL_WIDTH * CREDENTIAL_WIDTH - ROUNDING_WIDTH * ROUNDING_WIDTH;
pub const GADGET: f64 = GADGET_WIDTH * GADGET_WIDTH;
/// The variance of the perturbation's last five polynomials.
pub const LOWER: f64 = TOTAL - GADGET;

/// `R̂`: the trapdoor's value in one slot.
pub struct Slot(pub [[Complex64; DIGITS]; 2]);

impl Slot {
    /// `R̂R̂*`: its diagonal, and the entry below it.
    fn gram(&self) -> (f64, f64, Complex64) {
        let [top, bottom] = self.0.map(|row| row.iter().map(Complex64::norm_sqr).sum());
        (top, bottom, self.0[1].iter().zip(&self.0[0]).map(|(y, x)| y * x.conj()).sum())
    }

    pub fn spectral_norm(&self) -> f64 {
        let (top, bottom, cross) = self.gram();
        let gap = (top - bottom) / 2.0;
        libm::sqrt((top + bottom) / 2.0 + libm::sqrt(gap * gap + cross.norm_sqr()))
    }

    /// The perturbation's first two values, given its last five and two standard normal values.
    pub fn upper(&self, lower: [Complex64; DIGITS], normal: [Complex64; 2]) -> [Complex64; 2] {
        // The Cholesky factor of the conditional covariance, TOTAL·I - weight·R̂R̂*.
        let weight = GADGET * TOTAL / LOWER;
        let (top, bottom, cross) = self.gram();
        let k00 = libm::sqrt(TOTAL - weight * top);
        let k10 = cross * (-weight / k00);
        let k11 = libm::sqrt(TOTAL - weight * bottom - k10.norm_sqr());

        let mean = self.0.map(|row| {
            row.iter().zip(&lower).map(|(r, x)| r * x).sum::<Complex64>() * (-GADGET / LOWER)
        });
        [mean[0] + normal[0] * k00, mean[1] + k10 * normal[0] + normal[1] * k11]
    }
}

/// `R`, in the three forms in which it is used.
pub struct Trapdoor {
    top: [Poly; DIGITS],
    spectra: [[Spectrum; DIGITS]; 2],
    slots: [[Slots; DIGITS]; 2],
}

pub fn to_slots(poly: &Poly) -> Slots {
    Slots::new(&Zeroizing::new(poly.centred().map(|x| x as f64).collect::<Vec<_>>()))
}

impl Trapdoor {
    /// Fails if the draw is too long in some slot for the perturbation to hide it.
    pub fn draw(coins: &mut Coins) -> Option<Self> {
        Self::new(from_fn(|_| from_fn(|_| coins.ternary())))
    }

    pub fn new(r: [[Poly; DIGITS]; 2]) -> Option<Self> {
        let spectra = r.each_ref().map(|row| row.each_ref().map(Poly::spectrum));
        let slots = r.each_ref().map(|row| row.each_ref().map(to_slots));
        let [top, _] = r;
        let trapdoor = Self { top, spectra, slots };
        (0..D / 2).all(|k| trapdoor.slot(k).spectral_norm() <= TRAPDOOR_NORM).then_some(trapdoor)
    }

    pub fn slot(&self, index: usize) -> Slot {
        Slot(self.slots.each_ref().map(|row| row.each_ref().map(|slots| slots.0[index])))
    }

    /// `b₀` to `b₄`.
    pub fn public(&self) -> [Poly; DIGITS] {
        from_fn(|j| -(product(&A, &self.spectra[1][j]) + &self.top[j]))
    }

    /// A Gaussian `s` with `L(s) + tag·G(s) = target`.
    pub fn preimage_vartime(
        &self,
        key: &IssuerKey,
        tag: &Tag,
        target: &Poly,
        coins: &mut Coins,
    ) -> [Poly; WIDTH] {
        let p = self.perturbation_vartime(coins);
        let rest = tag.inverse().times(&(target.clone() - &key.image(tag, &p)));
        let z = gadget_preimage_vartime(&rest, coins);
        let z_hat = z.each_ref().map(Poly::spectrum);
        from_fn(|j| match self.spectra.get(j) {
            Some(row) => dot(row.iter().zip(&z_hat)) + &p[j],
            None => p[j].clone() + &z[j - 2],
        })
    }

    fn perturbation_vartime(&self, coins: &mut Coins) -> [Poly; WIDTH] {
        let lower: [Reals; DIGITS] = from_fn(|_| normals_vartime(libm::sqrt(LOWER), coins));
        let lower_slots = lower.each_ref().map(|x| Slots::new(x));
        let mut upper: [Slots; 2] = from_fn(|_| Slots::new(&normals_vartime(1.0, coins)));
        for k in 0..D / 2 {
            let normal = upper.each_ref().map(|slots| slots.0[k]);
            [upper[0].0[k], upper[1].0[k]] =
                self.slot(k).upper(lower_slots.each_ref().map(|slots| slots.0[k]), normal);
        }
        let upper = upper.map(Slots::into_coefficients);
        from_fn(|j| {
            let centres = upper.get(j).unwrap_or_else(|| &lower[j - 2]);
            Poly::from_signed(centres.iter().map(|&c| integer_vartime(c, ROUNDING_WIDTH, coins)))
        })
    }
}
