//! Pseudonyms, and Link.

use crate::Result;
use crate::params::NEAR;
use crate::ring::{Poly, zq};
use crate::wire::{self, POLY_BYTES, ReadFields, WriteFields};

/// `P·e + e'`. It has no `==` on purpose: a cheating device can vary `e'` and add halves, so only
/// [`Pseudonym::links`] tells whether two are one device's.
#[derive(Clone)]
pub struct Pseudonym(pub(crate) Poly);

pub(crate) fn near(x: u64, y: u64) -> bool {
    let difference = zq::sub(x, y);
    zq::centre(zq::add(difference, difference)).unsigned_abs() <= NEAR
}

impl Pseudonym {
    /// Whether two verified pseudonyms under one basename are the same device's.
    pub fn links(&self, other: &Self) -> bool {
        self.0.0.iter().zip(&other.0.0).all(|(&x, &y)| near(x, y))
    }

    /// Keys for an index, each below `2^27`. File a pseudonym under the first. Every pseudonym that
    /// links to it is then filed under one of the three.
    pub fn buckets(&self) -> [u32; 3] {
        let doubled = zq::add(self.0.0[0], self.0.0[0]);
        [doubled, zq::sub(doubled, NEAR), zq::add(doubled, NEAR)].map(|x| (x / (2 * NEAR)) as u32)
    }

    /// The form in which a verifier stores it.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = wire::begin(1 + POLY_BYTES);
        bytes.poly(&self.0);
        bytes
    }

    /// Reads [`Pseudonym::to_bytes`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let what = "the pseudonym";
        wire::open(what, bytes, 1 + POLY_BYTES)?.poly(what).map(Self)
    }
}
