//! Points that travel with their encoding, since every one is both multiplied and hashed.

use blindtab_group::codec;
use curve25519_dalek::{RistrettoPoint, Scalar};
use zeroize::Zeroizing;

use crate::TokenError;

/// A group element other than the identity: a public key, a blinded input or an evaluation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Element {
    pub(crate) point: RistrettoPoint,
    pub(crate) bytes: [u8; 32],
}

impl Element {
    /// Decodes an element. `what` names it in the error.
    pub fn from_bytes(what: &'static str, bytes: &[u8]) -> Result<Self, TokenError> {
        let bytes = *codec::array(what, bytes)?;
        if bytes == [0; 32] {
            return Err(TokenError::Zero { what });
        }
        Ok(Self { point: codec::point(what, &bytes)?, bytes })
    }

    /// The canonical encoding.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.bytes
    }

    pub(crate) fn from_point(point: RistrettoPoint) -> Self {
        Self { point, bytes: point.compress().to_bytes() }
    }

    /// Each scalar times its point, in constant time. Encoding a point takes a square root, but
    /// encoding its double takes only an inversion that a batch can share, so this finds halves.
    pub(crate) fn products<'a>(
        terms: impl Iterator<Item = (&'a Scalar, RistrettoPoint)>,
    ) -> Vec<Self> {
        let halves: Vec<_> =
            terms.map(|(scalar, point)| *Zeroizing::new(scalar.div_by_2()) * point).collect();
        let encodings = RistrettoPoint::double_and_compress_batch(&halves);
        (halves.iter().zip(encodings))
            .map(|(half, encoding)| Self { point: half + half, bytes: encoding.to_bytes() })
            .collect()
    }
}
