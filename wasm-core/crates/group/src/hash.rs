//! Names and derived values: SHA-512 over a label and fields, each after its length as a
//! little-endian `u64`. A proof of several rounds uses a [`Transcript`](crate::transcript) instead.

use curve25519_dalek::ristretto::RistrettoPoint;
use curve25519_dalek::scalar::Scalar;
use sha2::{Digest, Sha512};
use zeroize::Zeroizing;

/// A hash that is still taking fields.
#[derive(Clone)]
#[must_use]
pub struct Hash(Sha512);

impl Hash {
    /// Starts under a versioned label such as `blindtab/cash/v1/coin`.
    pub fn new(label: &str) -> Self {
        Self(Sha512::new()).field(label)
    }

    /// Absorbs one field.
    pub fn field(mut self, bytes: impl AsRef<[u8]>) -> Self {
        let bytes = bytes.as_ref();
        self.0.update((bytes.len() as u64).to_le_bytes());
        self.0.update(bytes);
        self
    }

    /// All 64 bytes.
    pub fn wide(self) -> [u8; 64] {
        self.0.finalize().into()
    }

    /// The first 32 bytes.
    pub fn digest(self) -> [u8; 32] {
        let wide = Zeroizing::new(self.wide());
        std::array::from_fn(|index| wide[index])
    }

    /// A uniform scalar.
    pub fn scalar(self) -> Scalar {
        Scalar::from_bytes_mod_order_wide(&Zeroizing::new(self.wide()))
    }

    /// A point whose logarithm nobody knows.
    pub fn point(self) -> RistrettoPoint {
        RistrettoPoint::from_uniform_bytes(&self.wide())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_label_and_each_field_follow_their_lengths() {
        let framed = b"\x01\0\0\0\0\0\0\0L\x02\0\0\0\0\0\0\0ab\0\0\0\0\0\0\0\0";
        let hash = Hash::new("L").field("ab").field("");
        assert_eq!(hash.clone().wide()[..], Sha512::digest(framed)[..]);
        assert_eq!(hash.digest()[..], Sha512::digest(framed)[..32]);
    }
}
