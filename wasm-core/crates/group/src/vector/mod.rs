//! Long vectors of points: decoding, adding and multiplying them in bulk.
//!
//! Where the processor has AVX2 this runs our own four-lane code, and elsewhere dalek. The choice
//! is made at run time, and both give the same bytes.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;
#[cfg(test)]
mod tests;
mod threads;

use curve25519_dalek::{RistrettoPoint, Scalar};

use crate::codec::DecodeError;

#[cfg(not(target_arch = "x86_64"))]
mod avx2 {
    pub use super::portable::{Bases, Points};

    pub fn available() -> bool {
        false
    }
}

#[derive(Clone)]
enum Backend<A, P> {
    Avx2(A),
    Portable(P),
}

/// Evaluates one expression on whichever backend holds the value.
macro_rules! either {
    ($backend:expr, $inner:ident => $body:expr) => {
        match $backend {
            Backend::Avx2($inner) => $body,
            Backend::Portable($inner) => $body,
        }
    };
}

/// The name of the code that this processor runs.
pub fn backend() -> &'static str {
    if avx2::available() { "avx2" } else { "dalek" }
}

/// Public points. Large vectors are worked on by every core.
#[derive(Clone)]
pub struct PointVec {
    points: Backend<avx2::Points, portable::Points>,
    len: usize,
}

impl PointVec {
    /// `len` copies of the identity.
    pub fn identity(len: usize) -> Self {
        let points = if avx2::available() {
            Backend::Avx2(avx2::Points::identity(len))
        } else {
            Backend::Portable(portable::Points::identity(len))
        };
        Self { points, len }
    }

    /// Decodes every point, or refuses them all.
    pub fn decompress(what: &'static str, encodings: &[[u8; 32]]) -> Result<Self, DecodeError> {
        let points = if avx2::available() {
            avx2::Points::decompress(encodings).map(Backend::Avx2)
        } else {
            portable::Points::decompress(encodings).map(Backend::Portable)
        };
        Ok(Self { points: points.ok_or(DecodeError::Point { what })?, len: encodings.len() })
    }

    /// The canonical encodings.
    pub fn compress(&self) -> Vec<[u8; 32]> {
        either!(&self.points, points => points.compress())
    }

    /// Adds a vector of the same length, point by point.
    pub fn add(&mut self, other: &Self) {
        self.add_signed(other, false);
    }

    /// Subtracts a vector of the same length, point by point.
    pub fn subtract(&mut self, other: &Self) {
        self.add_signed(other, true);
    }

    fn add_signed(&mut self, other: &Self, negate: bool) {
        assert_eq!(self.len, other.len);
        match (&mut self.points, &other.points) {
            (Backend::Avx2(sums), Backend::Avx2(others)) => sums.add(others, negate),
            (Backend::Portable(sums), Backend::Portable(others)) => sums.add(others, negate),
            _ => unreachable!("a process has one backend"),
        }
    }

    /// Σ weights\[i\]·self\[i\], with one weight for each point and at least one point.
    pub fn vartime_weighted_sum(&self, weights: &[u128]) -> RistrettoPoint {
        assert_eq!(self.len, weights.len());
        self.vartime_weighted_sums(weights)[0]
    }

    /// [`Self::vartime_weighted_sum`] of each run of `weights.len()` points.
    pub fn vartime_weighted_sums(&self, weights: &[u128]) -> Vec<RistrettoPoint> {
        assert_eq!(self.len % weights.len(), 0);
        either!(&self.points, points => points.weighted_sums(weights))
    }

    /// Σ scalars\[i\]·self\[i\], with one scalar for each point and at least one point.
    pub fn vartime_multiscalar_mul(&self, scalars: &[Scalar]) -> RistrettoPoint {
        assert_eq!(self.len, scalars.len());
        either!(&self.points, points => points.multiscalar_mul(scalars))
    }
}

/// Public points that are multiplied by secret scalars, in constant time and on one thread.
///
/// With AVX2 each point gets a 5 KB table. Making it costs about one ordinary multiplication, and
/// each use then costs a fifth of one.
pub struct FixedBases {
    bases: Backend<avx2::Bases, portable::Bases>,
    len: usize,
}

impl FixedBases {
    /// Decodes every point, or refuses them all.
    pub fn decompress(what: &'static str, encodings: &[[u8; 32]]) -> Result<Self, DecodeError> {
        let bases = if avx2::available() {
            avx2::Bases::decompress(encodings).map(Backend::Avx2)
        } else {
            portable::Bases::decompress(encodings).map(Backend::Portable)
        };
        Ok(Self { bases: bases.ok_or(DecodeError::Point { what })?, len: encodings.len() })
    }

    /// The encoding of scalars\[i\]·self\[i\], for as many points as there are scalars.
    pub fn multiples(&self, scalars: &[Scalar]) -> Vec<[u8; 32]> {
        assert!(scalars.len() <= self.len);
        either!(&self.bases, bases => bases.multiples(scalars))
    }

    /// Σ scalars\[i\]·self\[i\], over as many points as there are scalars.
    pub fn multiscalar_mul(&self, scalars: &[Scalar]) -> RistrettoPoint {
        assert!(scalars.len() <= self.len);
        either!(&self.bases, bases => bases.multiscalar_mul(scalars))
    }
}
