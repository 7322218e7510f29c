//! A real polynomial's values at the roots of `X^D + 1`. They come in conjugate pairs, so the
//! `D/2` roots of `X^(D/2) - i` are enough. Each is called a slot.

use std::f64::consts::{FRAC_PI_2, PI};

use num_complex::Complex64;
use zeroize::{Zeroize, Zeroizing};

use crate::params::D;

/// `D` real coefficients.
pub type Reals = Zeroizing<Vec<f64>>;

/// One value for each slot.
pub struct Slots(pub Vec<Complex64>);

impl Drop for Slots {
    fn drop(&mut self) {
        for value in &mut self.0 {
            value.re.zeroize();
            value.im.zeroize();
        }
    }
}

impl Slots {
    pub fn new(coefficients: &[f64]) -> Self {
        let (low, high) = coefficients.split_at(D / 2);
        let mut slots =
            Self(low.iter().zip(high).map(|(&re, &im)| Complex64::new(re, im)).collect());
        split(&mut slots.0, FRAC_PI_2);
        slots
    }

    pub fn into_coefficients(mut self) -> Reals {
        merge(&mut self.0, FRAC_PI_2);
        Zeroizing::new(self.0.iter().map(|x| x.re).chain(self.0.iter().map(|x| x.im)).collect())
    }
}

// `libm` gives the same bits on every platform, which the system's functions do not.
fn unit(angle: f64) -> Complex64 {
    let (sin, cos) = libm::sincos(angle);
    Complex64::new(cos, sin)
}

/// Takes a residue modulo `X^n - r²`, with `r² = e^(i·angle)`, to those modulo `X^(n/2) ∓ r`, and
/// so on down.
fn split(values: &mut [Complex64], angle: f64) {
    if values.len() > 1 {
        let (low, high) = values.split_at_mut(values.len() / 2);
        let root = unit(angle / 2.0);
        for (x, y) in low.iter_mut().zip(high.iter_mut()) {
            (*x, *y) = (*x + root * *y, *x - root * *y);
        }
        split(low, angle / 2.0);
        split(high, angle / 2.0 + PI);
    }
}

fn merge(values: &mut [Complex64], angle: f64) {
    if values.len() > 1 {
        let (low, high) = values.split_at_mut(values.len() / 2);
        merge(low, angle / 2.0);
        merge(high, angle / 2.0 + PI);
        let root = unit(-angle / 2.0);
        for (x, y) in low.iter_mut().zip(high) {
            (*x, *y) = ((*x + *y) * 0.5, (*x - *y) * root * 0.5);
        }
    }
}
