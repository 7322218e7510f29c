//! The issuer's key.

use blindtab_group::codec;
use curve25519_dalek::{RistrettoPoint, Scalar};
use rand_core::CryptoRng;
use zeroize::Zeroizing;

use crate::{Element, TokenError};

/// An issuer's private key. It is zeroed on drop. Use a key in one mode only.
pub struct SecretKey(pub(crate) Zeroizing<Scalar>);

impl SecretKey {
    /// Draws a new key.
    pub fn generate(rng: &mut impl CryptoRng) -> Self {
        Self(Zeroizing::new(Scalar::random(rng)))
    }

    /// Reads a stored key.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, TokenError> {
        let what = "token key";
        let scalar = Zeroizing::new(codec::scalar(what, codec::array(what, bytes)?)?);
        if *scalar == Scalar::ZERO { Err(TokenError::Zero { what }) } else { Ok(Self(scalar)) }
    }

    /// The 32 bytes to store.
    pub fn as_bytes(&self) -> &[u8; 32] {
        self.0.as_bytes()
    }

    /// The key that clients check proofs against.
    pub fn public_key(&self) -> Element {
        Element::from_point(RistrettoPoint::mul_base(&self.0))
    }
}
