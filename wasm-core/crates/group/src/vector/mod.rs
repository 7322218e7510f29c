//! Long vectors of points: decoding, adding and multiplying them in bulk.
//!
//! Where the processor has AVX-512 IFMA or AVX2 this runs our own four-lane code, and elsewhere
//! dalek. The choice is made at run time, and all three give the same bytes.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod ifma;
mod portable;
#[cfg(target_arch = "x86_64")]
mod simd;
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

#[cfg(not(target_arch = "x86_64"))]
use avx2 as ifma;

/// Something for one backend. With no values, it is the choice of a backend.
#[derive(Clone, Copy)]
enum Backend<I = (), A = (), P = ()> {
    Ifma(I),
    Avx2(A),
    Portable(P),
}

impl Backend {
    /// Those that this processor can run, the fastest first.
    fn available() -> impl Iterator<Item = Self> {
        let (ifma, avx2) = (ifma::available(), avx2::available());
        [ifma.then_some(Self::Ifma(())), avx2.then_some(Self::Avx2(())), Some(Self::Portable(()))]
            .into_iter()
            .flatten()
    }

    fn fastest() -> Self {
        Self::available().next().expect("dalek runs everywhere")
    }
}

/// Evaluates one expression with `$module` standing for the chosen backend's, and keeps the choice.
macro_rules! within {
    ($backend:expr, $module:ident => $body:expr) => {
        match $backend {
            Backend::Ifma(()) => {
                use ifma as $module;
                Backend::Ifma($body)
            }
            Backend::Avx2(()) => {
                use avx2 as $module;
                Backend::Avx2($body)
            }
            Backend::Portable(()) => {
                use portable as $module;
                Backend::Portable($body)
            }
        }
    };
}

/// Evaluates one expression on whichever backend holds the value.
macro_rules! either {
    ($backend:expr, $inner:ident => $body:expr) => {
        match $backend {
            Backend::Ifma($inner) => $body,
            Backend::Avx2($inner) => $body,
            Backend::Portable($inner) => $body,
        }
    };
}

/// The name of the code that this processor runs.
pub fn backend() -> &'static str {
    match Backend::fastest() {
        Backend::Ifma(()) => "ifma",
        Backend::Avx2(()) => "avx2",
        Backend::Portable(()) => "dalek",
    }
}

/// Public points. Large vectors are worked on by every core.
#[derive(Clone)]
pub struct PointVec {
    points: Backend<ifma::Points, avx2::Points, portable::Points>,
    len: usize,
}

impl PointVec {
    /// `len` copies of the identity.
    pub fn identity(len: usize) -> Self {
        Self { points: within!(Backend::fastest(), chosen => chosen::Points::identity(len)), len }
    }

    /// Decodes every point, or refuses them all.
    pub fn decompress(what: &'static str, encodings: &[[u8; 32]]) -> Result<Self, DecodeError> {
        Self::decompress_with(Backend::fastest(), encodings).ok_or(DecodeError::Point { what })
    }

    fn decompress_with(backend: Backend, encodings: &[[u8; 32]]) -> Option<Self> {
        let points = within!(backend, chosen => chosen::Points::decompress(encodings)?);
        Some(Self { points, len: encodings.len() })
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
            (Backend::Ifma(sums), Backend::Ifma(others)) => sums.add(others, negate),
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
/// In the four-lane code each point gets a 5 KB table. Making it costs about one ordinary multiplication, and
/// each use then costs a fifth of one.
pub struct FixedBases {
    bases: Backend<ifma::Bases, avx2::Bases, portable::Bases>,
    len: usize,
}

impl FixedBases {
    /// Decodes every point, or refuses them all.
    pub fn decompress(what: &'static str, encodings: &[[u8; 32]]) -> Result<Self, DecodeError> {
        Self::decompress_with(Backend::fastest(), encodings).ok_or(DecodeError::Point { what })
    }

    fn decompress_with(backend: Backend, encodings: &[[u8; 32]]) -> Option<Self> {
        let bases = within!(backend, chosen => chosen::Bases::decompress(encodings)?);
        Some(Self { bases, len: encodings.len() })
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
