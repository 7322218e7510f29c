//! Long vectors of public points: decoding, adding and weighting them in bulk.

use curve25519_dalek::ristretto::{CompressedRistretto, RistrettoPoint};
use curve25519_dalek::scalar::Scalar;
use curve25519_dalek::traits::{Identity, VartimeMultiscalarMul};

use crate::codec::{self, DecodeError};

/// Public points. Nothing here runs in constant time.
#[derive(Clone)]
pub struct PointVec(Vec<RistrettoPoint>);

impl PointVec {
    /// `len` copies of the identity.
    pub fn identity(len: usize) -> Self {
        Self(vec![RistrettoPoint::identity(); len])
    }

    /// Decodes every point, or refuses them all.
    pub fn decompress(what: &'static str, encodings: &[[u8; 32]]) -> Result<Self, DecodeError> {
        encodings.iter().map(|bytes| codec::point(what, bytes)).collect::<Result<_, _>>().map(Self)
    }

    /// The canonical encodings.
    pub fn compress(&self) -> Vec<[u8; 32]> {
        self.0.iter().map(RistrettoPoint::compress).map(|CompressedRistretto(b)| b).collect()
    }

    /// Adds a vector of the same length, point by point.
    pub fn add(&mut self, other: &Self) {
        assert_eq!(self.0.len(), other.0.len());
        self.0.iter_mut().zip(&other.0).for_each(|(sum, point)| *sum += point);
    }

    /// Subtracts a vector of the same length, point by point.
    pub fn subtract(&mut self, other: &Self) {
        assert_eq!(self.0.len(), other.0.len());
        self.0.iter_mut().zip(&other.0).for_each(|(sum, point)| *sum -= point);
    }

    /// Σ weights[i]·self[i], with one weight for each point.
    pub fn vartime_weighted_sum(&self, weights: &[u128]) -> RistrettoPoint {
        RistrettoPoint::vartime_multiscalar_mul(weights.iter().map(|&w| Scalar::from(w)), &self.0)
    }

    /// [`Self::vartime_weighted_sum`] of each run of `weights.len()` points.
    pub fn vartime_weighted_sums(&self, weights: &[u128]) -> Vec<RistrettoPoint> {
        let scalars = weights.iter().map(|&weight| Scalar::from(weight));
        let sum = |run| RistrettoPoint::vartime_multiscalar_mul(scalars.clone(), run);
        self.0.chunks(weights.len()).map(sum).collect()
    }

    /// Σ scalars\[i\]·self\[i\], with one scalar for each point.
    pub fn vartime_multiscalar_mul(&self, scalars: &[Scalar]) -> RistrettoPoint {
        RistrettoPoint::vartime_multiscalar_mul(scalars, &self.0)
    }
}

/// The name of the code that this processor runs.
pub fn backend() -> &'static str {
    "dalek"
}
