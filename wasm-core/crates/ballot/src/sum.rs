//! The sum of some ballots' ciphertexts.

use blindtab_group::codec::{DecodeError, Reader};
use blindtab_group::vector::PointVec;

use crate::Rules;
use crate::proof::wire::Ballot;

const VERSION: u8 = 1;

/// Σ c over some ballots: N points. Its bytes are a version, then the points in order.
#[derive(Clone)]
pub struct Sum(pub(crate) PointVec);

impl Sum {
    /// The sum of no ballots.
    pub fn zero(rules: &Rules) -> Self {
        Self(PointVec::identity(rules.ciphertexts()))
    }

    /// Reads a stored sum.
    pub fn from_bytes(rules: &Rules, bytes: &[u8]) -> Result<Self, DecodeError> {
        PointVec::decompress("a point of the sum", Self::encodings(rules, bytes)?).map(Self)
    }

    /// The bytes to store.
    pub fn to_bytes(&self) -> Vec<u8> {
        Self::encode(&self.0.compress())
    }

    /// The N points of a stored sum, not yet decoded.
    pub fn encodings<'a>(rules: &Rules, bytes: &'a [u8]) -> Result<&'a [[u8; 32]], DecodeError> {
        let mut reader = Reader::new("sum", bytes);
        reader.version(VERSION)?;
        let encodings = reader.arrays(rules.ciphertexts())?;
        reader.finish()?;
        Ok(encodings)
    }

    /// The bytes of the sum that has these N points.
    pub fn encode(encodings: &[[u8; 32]]) -> Vec<u8> {
        [&[VERSION], encodings.as_flattened()].concat()
    }

    /// The bytes of the sum of one ballot, which the caller has verified.
    pub fn encode_ballot(rules: &Rules, ballot: &[u8]) -> Result<Vec<u8>, DecodeError> {
        Ok(Self::encode(Ballot::split(rules, ballot)?.commitment.c))
    }

    pub(crate) fn of_ballot(rules: &Rules, ballot: &[u8]) -> Result<Self, DecodeError> {
        PointVec::decompress("a ciphertext", Ballot::split(rules, ballot)?.commitment.c).map(Self)
    }

    /// Adds a sum made under the same rules.
    pub fn add(&mut self, other: &Self) {
        self.0.add(&other.0);
    }

    /// Takes away a sum made under the same rules.
    pub fn subtract(&mut self, other: &Self) {
        self.0.subtract(&other.0);
    }
}
