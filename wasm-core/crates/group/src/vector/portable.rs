//! The same operations on dalek, for every other processor and for browsers.

use curve25519_dalek::ristretto::CompressedRistretto;
use curve25519_dalek::traits::{Identity, MultiscalarMul, VartimeMultiscalarMul};
use curve25519_dalek::{RistrettoPoint, Scalar};
use zeroize::Zeroizing;

use super::threads;

/// Points that are worth handing to another thread.
const GRAIN: usize = 256;
/// Terms in one product. dalek gains nothing from more, and copies them all.
const TERMS: usize = 8192;

#[derive(Clone)]
pub struct Points(Vec<RistrettoPoint>);

impl Points {
    pub fn identity(len: usize) -> Self {
        Self(vec![RistrettoPoint::identity(); len])
    }

    pub fn decompress(encodings: &[[u8; 32]]) -> Option<Self> {
        let point = |i: usize| CompressedRistretto(encodings[i]).decompress();
        threads::map(encodings.len(), GRAIN, point).into_iter().collect::<Option<_>>().map(Self)
    }

    pub fn compress(&self) -> Vec<[u8; 32]> {
        threads::map(self.0.len(), GRAIN, |i| self.0[i].compress().0)
    }

    pub fn add(&mut self, other: &Self, negate: bool) {
        for (sum, point) in self.0.iter_mut().zip(&other.0) {
            *sum = if negate { *sum - point } else { *sum + point };
        }
    }

    pub fn weighted_sums(&self, weights: &[u128]) -> Vec<RistrettoPoint> {
        let scalars: Vec<_> = weights.iter().map(|&weight| Scalar::from(weight)).collect();
        self.0.chunks(scalars.len()).map(|run| product(&scalars, run)).collect()
    }

    pub fn multiscalar_mul(&self, scalars: &[Scalar]) -> RistrettoPoint {
        product(scalars, &self.0)
    }
}

fn product(scalars: &[Scalar], points: &[RistrettoPoint]) -> RistrettoPoint {
    let part = |i| {
        let (scalars, points) =
            (threads::piece(scalars, TERMS, i), threads::piece(points, TERMS, i));
        RistrettoPoint::vartime_multiscalar_mul(scalars, points)
    };
    threads::map(scalars.len().div_ceil(TERMS), 1, part).iter().sum()
}

pub struct Bases(Vec<RistrettoPoint>);

impl Bases {
    pub fn decompress(encodings: &[[u8; 32]]) -> Option<Self> {
        Points::decompress(encodings).map(|points| Self(points.0))
    }

    /// Doubling (k/2)·P lets one inversion serve all the encodings.
    pub fn multiples(&self, scalars: &[Scalar]) -> Vec<[u8; 32]> {
        let halves = scalars.iter().zip(&self.0).map(|(scalar, base)| scalar.div_by_2() * base);
        let halves = Zeroizing::new(halves.collect::<Vec<_>>());
        RistrettoPoint::double_and_compress_batch(&*halves)
            .into_iter()
            .map(|point| point.0)
            .collect()
    }

    pub fn multiscalar_mul(&self, scalars: &[Scalar]) -> RistrettoPoint {
        RistrettoPoint::multiscalar_mul(scalars, &self.0[..scalars.len()])
    }
}
